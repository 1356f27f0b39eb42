#include "host/services/session/settings_file.hpp"

#include <dirent.h>
#include <sys/file.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>
#include <ranges>

#include "host/base/output_file.hpp"
#include "host/services/session/screens.hpp"
#include "host/services/session/user_files.hpp"

namespace wl {
namespace {

/// Always an object.
nlohmann::json read_settings_json(const std::filesystem::path& file) {
  constexpr std::uintmax_t kMostBytes = 1 << 20;
  constexpr int kMostDepth = 16;  // Writing is recursive.
  std::error_code not_a_file;
  if (std::filesystem::file_size(file, not_a_file) > kMostBytes) return nlohmann::json::object();
  const auto shallow = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) { return depth < kMostDepth; };
  nlohmann::json json = nlohmann::json::parse(std::ifstream(file), shallow, false, true);
  return json.is_object() ? json : nlohmann::json::object();
}

Settings settings_in(nlohmann::json json) {
  const auto text = [](const nlohmann::json& value) { return value.is_string() ? value.get<std::string>() : ""; };
  const auto side = [](const nlohmann::json& value, int least) {
    return value.is_number() && value >= least && value <= kMostWindowSide ? value.get<int>() : 0;
  };
  Settings settings{.theme = text(json["theme"]),
                    .fullscreen = json["fullscreen"] != false,
                    .author = text(json["author"]),
                    .folder = text(json["folder"])};
  if (!settings.folder.starts_with('/')) settings.folder.clear();
  const glm::ivec2 size{side(json["window_width"], kLeastWindowWidth), side(json["window_height"], kLeastWindowHeight)};
  if (size.x != 0 && size.y != 0) settings.window_size = size;
  for (const nlohmann::json& file : json["recent_files"]) {
    if (text(file).starts_with('/') && settings.recent_files.size() < Settings::kMostRecentFiles) {
      settings.recent_files.push_back(text(file));
    }
  }
  return settings;
}

/// The files that have come to the front of a list of recent ones, the latest first.
std::vector<std::string> newly_noted(const std::vector<std::string>& before, std::vector<std::string> after) {
  for (const std::string& old : before | std::views::reverse) {
    if (!after.empty() && after.back() == old) after.pop_back();
  }
  return after;
}

}  // namespace

Settings read_settings(const std::filesystem::path& file) { return settings_in(read_settings_json(file)); }

void store_settings(const std::filesystem::path& file, const Settings& before, const Settings& after) {
  make_private_folder(file.parent_path());
  // Viewers take turns. Where the folder cannot be locked, one of two changes that coincide is lost.
  const std::unique_ptr<DIR, void (*)(DIR*)> folder(::opendir(file.parent_path().c_str()),
                                                    [](DIR* open) { ::closedir(open); });
  if (folder) ::flock(::dirfd(folder.get()), LOCK_EX);
  nlohmann::json json = read_settings_json(file);
  if (!json["version"].is_number()) json["version"] = 1;
  if (after.theme != before.theme) json["theme"] = after.theme;
  if (after.fullscreen != before.fullscreen) json["fullscreen"] = after.fullscreen;
  if (after.author != before.author) json["author"] = after.author;
  if (after.folder != before.folder) json["folder"] = after.folder;
  if (after.window_size && after.window_size != before.window_size) {
    json["window_width"] = after.window_size->x;
    json["window_height"] = after.window_size->y;
  }
  if (const auto noted = newly_noted(before.recent_files, after.recent_files); !noted.empty()) {
    Settings merged = settings_in(json);
    for (const std::string& path : noted | std::views::reverse) merged.note_file(path);
    json["recent_files"] = merged.recent_files;
  }
  OutputFile output(file.string());
  output.write(json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  output.commit();
}

StoredSettings::StoredSettings(std::filesystem::path file, Desktop& desktop, Notices& notices)
    : file_(std::move(file)),
      values_(read_settings(file_)),
      stored_(values_),
      worker_([&desktop] { desktop.wake(); },
              [this, &notices](const std::string& problem) {
                if (!std::exchange(warned_, true)) notices.warn("Settings will not be remembered: " + problem);
              }) {}

void StoredSettings::tick() {
  worker_.collect();
  if (worker_.idle()) store();
}

void StoredSettings::finish() {
  store();
  worker_.finish();
}

void StoredSettings::store() {
  if (file_.empty() || values_ == stored_) return;
  worker_.post([file = file_, before = std::exchange(stored_, values_), after = values_](const std::stop_token&) {
    store_settings(file, before, after);
    return FileWorker::Reply{};
  });
}

}  // namespace wl

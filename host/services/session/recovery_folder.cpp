#include "host/services/session/recovery_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/io/checkpoint/checkpoint.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/services/session/folder.hpp"
#include "host/services/session/user_files.hpp"

namespace wl {
namespace {

constexpr const char* kTabNameField = "job_tab_name";
constexpr const char* kTabSourceField = "job_tab_source";
constexpr const char* kTabSavedField = "job_tab_saved";

std::vector<std::filesystem::path> recovery_copies_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> copies;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (!entry.folder && entry.name.ends_with(".wlife")) copies.push_back(folder / entry.name);
  }
  std::ranges::sort(copies,
                    [](const auto& one, const auto& other) { return strverscmp(one.c_str(), other.c_str()) < 0; });
  return copies;
}

bool unchanged_for_an_hour(const std::filesystem::path& folder) {
  std::error_code gone;
  const auto changed = std::filesystem::last_write_time(folder, gone);
  return !gone && std::filesystem::file_time_type::clock::now() - changed > std::chrono::hours(1);
}

}  // namespace

void write_recovery_copy(const std::filesystem::path& file, const Pattern& pattern, const TabOrigin& origin,
                         const std::stop_token& stop) {
  // The next viewer may start in another folder.
  const auto whole = [](const std::string& path) {
    return path.empty() ? "" : std::filesystem::absolute(path).string();
  };
  OutputFile output(file.string());
  const auto write = [&](std::string_view bytes) {
    throw_if_stopped(stop);
    output.write(bytes);
  };
  write_checkpoint(pattern, write, 1,
                   {{kTabNameField, origin.name},
                    {kTabSourceField, whole(origin.source_path)},
                    {kTabSavedField, whole(origin.saved_path)}});
  output.commit();
}

TabOrigin read_tab_origin(const std::filesystem::path& file) {
  JobFields fields = read_job_fields(file.string(), open_checkpoint(file.string()));
  return {fields[kTabNameField], fields[kTabSourceField], fields[kTabSavedField]};
}

std::unique_ptr<RecoveryFolder> RecoveryFolder::lock(const std::filesystem::path& path, int open_flags) {
  // A file, because NFS locks only what is open for writing.
  const int lock = ::open((path / "lock").c_str(), O_RDWR | O_CLOEXEC | open_flags, S_IRUSR | S_IWUSR);
  if (lock < 0) return nullptr;
  if (::flock(lock, LOCK_EX | LOCK_NB) == 0) return std::unique_ptr<RecoveryFolder>(new RecoveryFolder(path, lock));
  ::close(lock);
  return nullptr;
}

std::unique_ptr<RecoveryFolder> RecoveryFolder::make(const std::filesystem::path& path) {
  make_private_folder(path);
  std::unique_ptr<RecoveryFolder> folder = lock(path, O_CREAT);
  if (!folder) throw RunError(fmt::format("cannot lock {}: {}", path.string(), std::generic_category().message(errno)));
  return folder;
}

std::vector<std::shared_ptr<RecoveryFolder>> RecoveryFolder::take_abandoned(const std::filesystem::path& root) {
  std::vector<std::shared_ptr<RecoveryFolder>> taken;
  for (const FolderEntry& entry : list_folder(root)) {
    const std::filesystem::path path = root / entry.name;
    // A new folder with no copies may be one that its viewer is about to lock.
    if (!entry.folder || (recovery_copies_in(path).empty() && !unchanged_for_an_hour(path))) continue;
    if (auto folder = lock(path, 0); folder && !folder->copies().empty()) taken.push_back(std::move(folder));
  }
  return taken;
}

RecoveryFolder::~RecoveryFolder() {
  std::error_code left_for_a_later_start;
  if (copies().empty()) std::filesystem::remove_all(path_, left_for_a_later_start);
  ::close(lock_);
}

std::vector<std::filesystem::path> RecoveryFolder::copies() const { return recovery_copies_in(path_); }

}  // namespace wl

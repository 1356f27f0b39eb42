#include "host/services/session/previews.hpp"

#include <algorithm>

namespace wl {

// A preview holds its own problem, so a task throws only when it has been given up.
Previews::Previews(std::function<void()> wake) : worker_(std::move(wake), [](const std::string&) {}) {}

void Previews::reset(std::vector<std::string> rule_folders) {
  want({});
  kept_.clear();
  rule_folders_ = std::move(rule_folders);
}

void Previews::want(std::vector<std::string> files) {
  constexpr std::size_t kMostKept = 200;
  if (files == wanted_) return;
  wanted_ = std::move(files);
  const auto unwanted = [this](const auto& entry) { return std::ranges::count(wanted_, entry.first) == 0; };
  if (kept_.size() > kMostKept) std::erase_if(kept_, unwanted);
  for (auto& entry : making_) {
    if (unwanted(entry)) entry.second.request_stop();
  }
  std::erase_if(making_, unwanted);
  for (const std::string& file : wanted_) {
    if (!kept_.contains(file) && !making_.contains(file)) make(file);
  }
}

void Previews::make(const std::string& file) {
  worker_.post([this, file, rule_folders = rule_folders_,
                given_up = making_[file].get_token()](const std::stop_token&) -> FileWorker::Reply {
    if (given_up.stop_requested()) return {};
    return [this, file, given_up, preview = preview_file(file, rule_folders, given_up)] {
      if (given_up.stop_requested()) return;
      making_.erase(file);
      kept_[file] = preview;
    };
  });
}

const FilePreview* Previews::find(const std::string& file) const {
  const auto found = kept_.find(file);
  return found != kept_.end() ? &found->second : nullptr;
}

}  // namespace wl

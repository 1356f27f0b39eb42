#include "host/services/session/previews.hpp"

#include <algorithm>
#include <ranges>

#include "host/model/pattern/stoppable_cells.hpp"
#include "host/services/session/job_runner.hpp"

namespace wl {

void Previews::reset(std::vector<std::string> rule_folders) {
  want({});
  kept_.clear();
  const std::scoped_lock lock(mutex_);
  made_.clear();
  rule_folders_ = std::move(rule_folders);
}

void Previews::want(std::vector<std::string> files) {
  constexpr std::size_t kMostKept = 200;
  if (files == wanted_) return;
  wanted_ = std::move(files);
  const auto unwanted = [this](const std::string& file) { return std::ranges::count(wanted_, file) == 0; };
  if (kept_.size() > kMostKept) std::erase_if(kept_, [&](const auto& entry) { return unwanted(entry.first); });

  const std::scoped_lock lock(mutex_);
  if (unwanted(making_)) {
    stop_making_.request_stop();
    making_.clear();
  }
  to_make_.clear();
  for (const std::string& file : std::views::reverse(wanted_)) {
    if (file == making_ || kept_.contains(file) || made_.contains(file)) continue;
    std::erase(to_make_, file);
    to_make_.push_back(file);
  }
  if (to_make_.empty()) return;
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& closing) { serve(closing); });
  asked_.notify_one();
}

bool Previews::collect() {
  const std::scoped_lock lock(mutex_);
  const bool any = !made_.empty();
  kept_.merge(std::exchange(made_, {}));
  return any;
}

const FilePreview* Previews::find(const std::string& file) const {
  const auto found = kept_.find(file);
  return found != kept_.end() ? &found->second : nullptr;
}

void Previews::serve(const std::stop_token& closing) {
  give_way_to_the_window();
  std::unique_lock lock(mutex_);
  while (asked_.wait(lock, closing, [this] { return !to_make_.empty(); })) {
    const std::string file = making_ = to_make_.back();
    to_make_.pop_back();
    stop_making_ = {};
    const std::stop_token stop = stop_making_.get_token();
    const std::vector<std::string> rule_folders = rule_folders_;
    lock.unlock();
    FilePreview preview;
    try {
      preview = preview_file(file, rule_folders, stop);
    } catch (const Interrupted&) {
      preview = {};
    }
    lock.lock();
    making_.clear();
    if (stop.stop_requested()) continue;
    made_[file] = std::move(preview);
    wake_();
  }
}

}  // namespace wl

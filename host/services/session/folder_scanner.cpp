#include "host/services/session/folder_scanner.hpp"

#include <algorithm>
#include <chrono>
#include <deque>

#include "host/io/formats/encoding.hpp"
#include "host/services/session/file_preview.hpp"
#include "host/services/session/folder.hpp"
#include "host/services/session/job_runner.hpp"

namespace wl {

/// The work of one scan, in short steps: a folder is listed, or a file is skimmed. Names come before notes, because
/// they are found far sooner and match best.
class FolderScanner::Scan {
 public:
  Scan(const std::filesystem::path& folder, const std::vector<std::string>& files) : root_(folder) {
    if (!folder.empty()) list(folder);
    for (const std::filesystem::path file : files) {
      std::error_code absent;
      if (std::filesystem::is_regular_file(file, absent)) add(file, file.parent_path().string(), false, true);
    }
  }

  /// Returns whether there was anything to do.
  bool step(bool deep) {
    if (deep && !to_list_.empty() && entries_ < kMostEntries) {
      list(to_list_.front());
      to_list_.pop_front();
      return true;
    }
    if (to_skim_.empty()) return false;
    // The comments of all files together are bounded, since each key searches them on the main thread.
    constexpr std::size_t kMostOfOne = std::size_t{16} << 10;
    auto [number, file] = std::move(to_skim_.front());
    to_skim_.pop_front();
    file.set_notes(skim_notes(file.path), std::min(kMostOfOne, comment_room_));
    comment_room_ -= std::min(comment_room_, file.comments.size());
    found.emplace_back(number, std::move(file));
    return true;
  }

  [[nodiscard]] bool cut_short() const { return entries_ >= kMostEntries && !to_list_.empty(); }

  std::vector<std::pair<std::size_t, ListedFile>> found;

 private:
  void list(const std::filesystem::path& folder) {
    const bool direct = folder == root_;
    const std::string place = direct ? "" : folder.lexically_relative(root_).string();
    for (const FolderEntry& entry : list_folder(folder)) {
      entries_ += direct ? 0 : 1;
      if (entry.folder && !entry.link) to_list_.push_back(folder / entry.name);
      if (direct || entry.folder || is_pattern_file_name(entry.name)) {
        add(folder / entry.name, place, entry.folder, direct);
      }
    }
  }

  void add(const std::filesystem::path& path, const std::string& place, bool folder, bool direct) {
    found.emplace_back(count_++, ListedFile{.path = path.string(),
                                            .name = formats::printable_line(path.filename().string()),
                                            .place = formats::printable_line(place),
                                            .folder = folder,
                                            .direct = direct});
    if (!folder && is_pattern_file_name(path)) to_skim_.push_back(found.back());
  }

  std::filesystem::path root_;
  std::deque<std::filesystem::path> to_list_;
  std::deque<std::pair<std::size_t, ListedFile>> to_skim_;
  std::size_t count_ = 0;
  std::size_t entries_ = 0;
  std::size_t comment_room_ = std::size_t{32} << 20;
};

void FolderScanner::start(std::string folder, std::vector<std::string> files) {
  stop();
  const std::scoped_lock lock(mutex_);
  to_scan_.emplace(std::move(folder), std::move(files));
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& closing) { serve(closing); });
  changed_.notify_one();
}

void FolderScanner::deepen() {
  const std::scoped_lock lock(mutex_);
  if (!deep_.exchange(true) && found_) found_->done = false;
  changed_.notify_one();
}

void FolderScanner::stop() {
  const std::scoped_lock lock(mutex_);
  stop_scan_.request_stop();
  to_scan_.reset();
  found_.reset();
  deep_ = false;
}

std::optional<FolderScanner::Batch> FolderScanner::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(found_, std::nullopt);
}

void FolderScanner::serve(const std::stop_token& closing) {
  give_way_to_the_window();
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, closing, [this] { return to_scan_.has_value(); })) {
    const auto [folder, files] = *std::exchange(to_scan_, std::nullopt);
    stop_scan_ = {};
    const std::stop_token stop = stop_scan_.get_token();
    lock.unlock();
    {
      Scan scan(folder, files);
      run(scan, stop);
    }
    lock.lock();
  }
}

void FolderScanner::run(Scan& scan, const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kBetweenBatches{40};  // Each has the window drawn again.
  for (Clock::time_point due; !stop.stop_requested();) {
    const bool deep = deep_;
    bool done = false;
    while (!done && Clock::now() < due && !stop.stop_requested()) done = !scan.step(deep);
    std::unique_lock lock(mutex_);
    if (stop.stop_requested()) return;
    if (!found_) found_.emplace();
    std::ranges::move(scan.found, std::back_inserter(found_->files));
    scan.found.clear();
    found_->done = done && deep == deep_;
    found_->cut_short = scan.cut_short();
    wake_();
    if (done) changed_.wait(lock, stop, [&] { return deep != deep_; });
    due = Clock::now() + kBetweenBatches;
  }
}

}  // namespace wl

#include "host/services/session/folder_scanner.hpp"

#include <algorithm>
#include <deque>

#include "host/io/formats/encoding.hpp"
#include "host/services/session/file_preview.hpp"
#include "host/services/session/folder.hpp"

namespace wl {
namespace {

/// Each batch has the window drawn again.
constexpr std::chrono::milliseconds kScanBatchTime{40};

}  // namespace

/// The work of one scan, in short steps: a folder is listed, or a file is skimmed. Names come before notes, because
/// they are found far sooner and match best.
class FolderScanner::Scan {
 public:
  Scan(std::filesystem::path folder, std::vector<std::string> files)
      : root_(std::move(folder)), given_files_(std::move(files)) {}

  /// Returns whether there was anything to do.
  bool step(bool deep) {
    if (!std::exchange(begun_, true)) {
      begin();
      return true;
    }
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
  void begin() {
    if (!root_.empty()) list(root_);
    for (const std::filesystem::path file : given_files_) {
      std::error_code absent;
      if (std::filesystem::is_regular_file(file, absent)) add(file, file.parent_path().string(), false, true);
    }
  }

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
  std::vector<std::string> given_files_;
  bool begun_ = false;
  std::deque<std::filesystem::path> to_list_;
  std::deque<std::pair<std::size_t, ListedFile>> to_skim_;
  std::size_t count_ = 0;
  std::size_t entries_ = 0;
  std::size_t comment_room_ = std::size_t{32} << 20;
};

void FolderScanner::start(std::string folder, std::vector<std::string> files) {
  stop();
  scan_ = std::make_shared<Scan>(std::move(folder), std::move(files));
  scan_for({});  // The names are shown at once.
}

void FolderScanner::deepen() {
  deep_ = true;
  if (scan_ && !task_.busy()) scan_for(kScanBatchTime);
}

void FolderScanner::stop() {
  task_.cancel();
  scan_.reset();
  deep_ = false;
}

std::optional<FolderScanner::Batch> FolderScanner::take() {
  task_.collect();
  return std::exchange(found_, std::nullopt);
}

void FolderScanner::scan_for(std::chrono::milliseconds time) {
  task_.start([this, time, scan = scan_, deep = deep_](const std::stop_token& stop) -> LatestTask::Reply {
    const auto end = std::chrono::steady_clock::now() + time;
    bool more = scan->step(deep);
    while (more && std::chrono::steady_clock::now() < end && !stop.stop_requested()) more = scan->step(deep);
    const auto batch = std::make_shared<Batch>(Batch{std::exchange(scan->found, {}), !more, scan->cut_short()});
    return [this, deep, batch] {
      batch->done = batch->done && deep == deep_;
      if (!batch->done) scan_for(kScanBatchTime);
      found_ = std::move(*batch);
    };
  });
}

}  // namespace wl

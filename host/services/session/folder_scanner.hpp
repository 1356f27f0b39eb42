#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "host/services/session/file_search.hpp"
#include "host/services/session/latest_task.hpp"

namespace wl {

/// Lists a folder and skims the notes of its patterns, in the background. For the main thread, which never waits for
/// it.
class FolderScanner {
 public:
  /// A search leaves out what lies beyond this many entries of subfolders, nearest first.
  static constexpr std::size_t kMostEntries = 200'000;

  /// What has been found since the last batch.
  struct Batch {
    /// Each with its number, which counts from 0. A file comes a second time once its notes are known.
    std::vector<std::pair<std::size_t, ListedFile>> files;
    bool done = false;       ///< Whether this is all that has been asked for.
    bool cut_short = false;  ///< Whether there were more than `kMostEntries`.
  };

  /// `wake` is called, on another thread, when there is something to `take`.
  explicit FolderScanner(std::function<void()> wake) : task_(std::move(wake)) {}

  /// Gives up the last scan. This one has the entries of `folder`; or if that is empty, those of `files` that exist.
  void start(std::string folder, std::vector<std::string> files = {});
  /// Takes in the subfolders too, but not those that are hidden or are links.
  void deepen();
  void stop();
  /// The scan goes on once a batch has been taken.
  std::optional<Batch> take();

 private:
  class Scan;

  /// Takes at least one step.
  void scan_for(std::chrono::milliseconds time);

  std::shared_ptr<Scan> scan_;  // Only tasks touch what it points to.
  bool deep_ = false;
  std::optional<Batch> found_;
  LatestTask task_;
};

}  // namespace wl

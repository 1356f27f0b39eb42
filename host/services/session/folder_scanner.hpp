#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "host/services/session/file_search.hpp"

namespace wl {

/// Lists a folder and skims the notes of its patterns, on a thread of its own. For the main thread, which never waits
/// for it.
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

  /// `wake` is called, on the other thread, when there is something to `take`.
  explicit FolderScanner(std::function<void()> wake) : wake_(std::move(wake)) {}
  ~FolderScanner() { stop(); }

  /// Gives up the last scan. This one has the entries of `folder`; or if that is empty, those of `files` that exist.
  void start(std::string folder, std::vector<std::string> files = {});
  /// Takes in the subfolders too, but not those that are hidden or are links.
  void deepen();
  void stop();
  std::optional<Batch> take();

 private:
  class Scan;

  void serve(const std::stop_token& closing);
  /// Runs a scan until it is stopped.
  void run(Scan& scan, const std::stop_token& stop);

  std::function<void()> wake_;
  std::atomic<bool> deep_ = false;  // Set under the lock.

  std::mutex mutex_;  // Guards all below.
  std::condition_variable_any changed_;
  std::optional<std::pair<std::string, std::vector<std::string>>> to_scan_;
  std::stop_source stop_scan_;
  std::optional<Batch> found_;
  std::jthread thread_;  // Started when it is first needed.
};

}  // namespace wl

#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace wl {

/// Does work on files in order, so that neither the window nor the board waits for a disk. Its thread starts with the
/// first task. All members are for the main thread.
class FileWorker {
 public:
  /// What the main thread is to do once a task has ended well. May be empty.
  using Reply = std::function<void()>;
  using Task = std::function<Reply(const std::stop_token&)>;

  /// `wake` is called, on the worker's thread, when a task has ended. `report` is given the text of what one throws.
  FileWorker(std::function<void()> wake, std::function<void(const std::string&)> report)
      : wake_(std::move(wake)), report_(std::move(report)) {}

  void post(Task task);
  /// Takes in the tasks that have ended. Returns whether any had a reply or failed.
  bool collect();
  /// Whether all have been collected.
  [[nodiscard]] bool idle() const { return open_ == 0; }
  /// Requests a stop, and waits for every task that has been posted. The destructor does the same.
  void finish() { thread_ = {}; }

 private:
  void serve(const std::stop_token& stop);

  std::function<void()> wake_;
  std::function<void(const std::string&)> report_;
  std::size_t open_ = 0;

  std::mutex mutex_;  // Guards the two queues.
  std::condition_variable_any posted_;
  std::deque<Task> tasks_;
  std::deque<Reply> replies_;
  std::jthread thread_;
};

}  // namespace wl

#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "host/services/timeline/timeline.hpp"

namespace wl {

/// Differs whenever a board's cells may, and so tells when work on them is out of date.
struct BoardVersion {
  std::shared_ptr<const Timeline> timeline;
  std::uint64_t revision = 0;
  BigInt generation;

  friend bool operator==(const BoardVersion&, const BoardVersion&) = default;
};

/// A thread for work of which only the latest matters, and which must hold up neither the window nor the jobs.
/// All members are for the main thread.
class LatestTask {
 public:
  /// What the main thread is to do with the result. May be empty.
  using Reply = std::function<void()>;
  /// If it throws, as it may once it is told to stop, there is no reply.
  using Work = std::function<Reply(const std::stop_token&)>;

  /// `wake` is called, on the task's thread, when there is a result.
  explicit LatestTask(std::function<void()> wake) : wake_(std::move(wake)) {}
  ~LatestTask() { cancel(); }

  /// Stops any earlier work, whose result is then never taken in.
  void start(Work work);
  void cancel();
  /// Takes in the result, if there is one. Returns whether there was.
  bool collect();
  /// Whether a result is still to be taken in.
  [[nodiscard]] bool busy() const { return busy_; }

 private:
  void serve(const std::stop_token& closing);

  std::function<void()> wake_;
  bool busy_ = false;

  std::mutex mutex_;  // Guards all below.
  std::condition_variable_any posted_;
  std::stop_source stop_;
  Work work_;
  std::optional<Reply> reply_;
  std::jthread thread_;  // Started by the first task.
};

}  // namespace wl

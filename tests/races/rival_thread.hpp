// Work for ThreadSanitizer: each test makes threads meet in one of the concurrent parts. Whether the cells come out
// right is the subject of the other tests. Threads here signal through relaxed atomics, which order nothing, so that
// the tests' own waiting cannot hide a race.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

namespace wl {

/// Repeats `work` on another thread for as long as it lives.
class RivalThread {
 public:
  explicit RivalThread(std::function<void()> work)
      : thread_([this, work = std::move(work)](const std::stop_token& stop) {
          for (; !stop.stop_requested(); rounds_.fetch_add(1, std::memory_order_relaxed)) {
            work();
            std::this_thread::sleep_for(std::chrono::microseconds(100));
          }
        }) {}

  /// Returns once a whole round has run since the call.
  void await_round() const {
    const int before = rounds_.load(std::memory_order_relaxed);
    while (rounds_.load(std::memory_order_relaxed) < before + 2) std::this_thread::yield();
  }

 private:
  std::atomic<int> rounds_ = 0;
  std::jthread thread_;
};

}  // namespace wl

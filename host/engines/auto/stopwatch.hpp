#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "host/base/time_source.hpp"
#include "host/model/backend/kind.hpp"

namespace wl {

/// Times the work of a back end that has `threads` threads, of which the caller is one.
class Stopwatch {
 public:
  Stopwatch(const TimeSource& clock, int threads) : clock_(clock), threads_(threads) {}

  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(clock_.now() - started_).count(); }

  /// How much of `seconds`, spent since the start, counts against `kind`. Time on the wall is fair however many threads
  /// a back end keeps busy, but includes the turns of other programs. So it is cut to what the caller's own processor
  /// time can account for, unless the caller only waits for a device.
  [[nodiscard]] double work_within(double seconds, BackendKind kind) const {
    constexpr double kLeastSeconds = 1e-9;
    if (kind != BackendKind::Cuda && gettid() == thread_) {
      seconds = std::min(seconds, threads_ * std::chrono::duration<double>(clock_.thread_time() - used_).count());
    }
    return std::max(seconds, kLeastSeconds);
  }
  [[nodiscard]] double work_seconds(BackendKind kind) const { return work_within(seconds(), kind); }

 private:
  const TimeSource& clock_;
  int threads_;
  pid_t thread_ = gettid();  // A new thread often gets the std::thread::id of the last, but not its processor time.
  TimeSource::TimePoint started_ = clock_.now();
  std::chrono::nanoseconds used_ = clock_.thread_time();
};

}  // namespace wl

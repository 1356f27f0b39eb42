// Keeping `Control`'s promise of about ten reports a second, on the caller's thread.
#pragma once

#include <chrono>
#include <future>
#include <warplife/warplife.hpp>

#include "host/model/backend/backend.hpp"

namespace warplife {

inline constexpr std::chrono::milliseconds kReportInterval(100);

/// For work that could report far more often.
class ProgressPacer {
 public:
  /// `control` must outlive it.
  explicit ProgressPacer(const Control& control) : outer_(control), paced_{.stop = control.stop} {
    if (control.progress) paced_.progress = [this](const Integer& reached) { report(reached); };
  }
  ProgressPacer(const ProgressPacer&) = delete;
  ProgressPacer& operator=(const ProgressPacer&) = delete;

  void report(const Integer& reached) {
    if (!outer_.progress || Clock::now() < due_) return;
    due_ = Clock::now() + kReportInterval;
    outer_.progress(reached);
  }

  /// For the parts of the work.
  [[nodiscard]] const Control& control() const { return paced_; }

 private:
  using Clock = std::chrono::steady_clock;

  const Control& outer_;
  Control paced_;
  Clock::time_point due_ = Clock::now() + kReportInterval;
};

/// For work that cannot report at all: runs `work(stop)`, which advances `board`, on another thread meanwhile.
auto run_with_progress(const wl::Backend& board, const Control& control, const auto& work) {
  if (!control.progress) return work(control.stop);
  std::stop_source stop;
  const std::stop_callback pass_on(control.stop, [&stop] { stop.request_stop(); });
  auto result = std::async(std::launch::async, [&] { return work(stop.get_token()); });
  try {
    while (result.wait_for(kReportInterval) != std::future_status::ready) control.progress(board.generation());
  } catch (...) {
    stop.request_stop();
    throw;
  }
  control.progress(board.generation());
  return result.get();
}

}  // namespace warplife

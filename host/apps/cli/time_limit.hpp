#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <thread>

#include "host/apps/cli/command.hpp"

namespace wl {

/// When a job's time is up, if it has a limit.
using EndTime = std::optional<std::chrono::steady_clock::time_point>;

/// --time-limit, which counts from when it is read. `end` must outlive it.
Option time_limit_option(EndTime& end);

/// Asks a job to stop when its time is up, or when it is interrupted.
class TimeLimit {
 public:
  TimeLimit(const EndTime& end, const std::stop_token& interrupt);

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> relay_;
  std::jthread timer_;
};

}  // namespace wl

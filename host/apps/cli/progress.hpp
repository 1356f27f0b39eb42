#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <thread>

#include "host/apps/cli/console.hpp"
#include "host/apps/cli/time_limit.hpp"
#include "host/model/backend/backend.hpp"

namespace wl {

// Where standard error is no terminal, a job logs a line of progress after the first time, and then after each
// interval.
inline constexpr std::chrono::seconds kFirstLogLine(5);
inline constexpr std::chrono::seconds kLogInterval(30);

/// The width of standard error.
int terminal_columns();

/// As in "850 ms", "12.3 s" or "2 h 05 min".
std::string format_duration(double seconds);

/// As in "12.5" or "3.20 million", and in powers of ten from 10^15.
std::string format_amount(double amount);

struct Progress {
  BigInt start;
  std::optional<BigInt> target;  ///< Absent when the end is not known.
  BigInt generation;
  double rate = 0;                        ///< Generations a second, of late.
  std::optional<double> seconds_allowed;  ///< What is left of a time limit.

  /// In ASCII.
  [[nodiscard]] std::string text() const;
  /// The same with a bar, at most `columns` wide.
  [[nodiscard]] std::string line(int columns) const;
};

struct ProgressOptions {
  std::optional<BigInt> target;  ///< Absent when the end is not known.
  EndTime end_time;
  bool logs = false;  ///< Whether to print a line now and then where standard error is no terminal.
};

/// Turns a run's generation, as it is seen from time to time, into what is printed.
class ProgressReport {
 public:
  using Clock = std::chrono::steady_clock;

  ProgressReport(const BigInt& start, const ProgressOptions& options, bool terminal, Clock::time_point now);

  /// What is due to be printed, if anything.
  std::string update(const BigInt& generation, Clock::time_point now, int columns);

 private:
  Progress progress_;
  EndTime end_time_;
  bool terminal_;
  Clock::time_point started_;
  Clock::time_point next_line_;
  // Only moments at which the generation moved, so that passes of many seconds still give a steady rate.
  std::deque<std::pair<Clock::time_point, BigInt>> samples_;
};

/// Shows a run's progress on standard error while it lives. A short run shows nothing.
class ProgressBar {
 public:
  ProgressBar(const Console& console, const Backend& board, const ProgressOptions& options = {});

 private:
  std::jthread painter_;
};

}  // namespace wl

#pragma once

#include <optional>
#include <stop_token>

#include "host/apps/cli/film_region.hpp"
#include "host/apps/cli/job_display.hpp"
#include "host/apps/cli/outputs.hpp"
#include "host/apps/cli/summary.hpp"

namespace wl {

/// Advances a board, and pauses it wherever a sample, a look or a checkpoint is due.
class RunLoop {
 public:
  /// `reach` may be null.
  RunLoop(const RunSettings& settings, Team& team, Backend& board, Outputs& outputs, JobDisplay& display,
          FilmReach* reach, std::stop_token interrupt);

  /// Goes on to `target`, or until the board has settled if that was asked for, or until it is interrupted, its time is
  /// up or it meets a limit. Only the `log` and `start` of `waiting` are used. Call it once.
  RunRecord run(const std::optional<BigInt>& target, SettlingOptions waiting);

 private:
  using Clock = AdvanceControl::Clock;

  /// False if it was stopped first.
  bool advance_to(const BigInt& target);
  /// Advances from a sample by some of the next `samples`, and writes their rows.
  void advance_by_rows(const BigInt& samples, const BigInt& step);
  /// Calls `advance`, and adds its time to the record.
  void timed(const std::function<void()>& advance);
  /// False if it was stopped first.
  bool settle(const std::optional<BigInt>& bound, SettlingOptions waiting);
  void restart_checkpoint_timer();
  void restart_sample_timer();
  void set_deadline();
  /// Whether it has come for any member of the team.
  bool has_come(const std::optional<Clock::time_point>& time);

  const RunSettings& settings_;
  Team& team_;
  Backend& board_;
  Outputs& outputs_;
  JobDisplay& display_;
  FilmReach* reach_;
  const Sampling sampling_;
  std::stop_token interrupt_;
  TimeLimit time_limit_;
  std::optional<Clock::time_point> checkpoint_time_;
  std::optional<Clock::time_point> sample_time_;
  AdvanceControl control_;  // Its deadline is the soonest of those two times and the display's.
  RunRecord record_;
};

}  // namespace wl

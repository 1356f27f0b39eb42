// What a checkpoint holds beyond its board, so that a resumed run gives the results of an uninterrupted one.
#pragma once

#include <optional>
#include <string>

#include "host/apps/cli/film_region.hpp"
#include "host/apps/cli/run_settings.hpp"
#include "host/io/checkpoint/checkpoint.hpp"
#include "host/services/analysis/stability.hpp"

namespace wl {

/// Two results need a replay: the settling, which shows only afterwards, and a film, whose frames an interruption
/// loses. For each, a checkpoint keeps the board that the job began with, and what has been seen since.
class JobState {
 public:
  /// Reads the state from the checkpoint that `plan` resumes, or begins a new job from `plan`. Throws InputError.
  JobState(const RunSettings& settings, const BoardPlan& plan, const std::optional<BigInt>& target, const Warn& warn);

  /// Null without `--until-stable`.
  [[nodiscard]] WatchLog* watch_log() { return watch_ ? &*watch_ : nullptr; }
  /// Null without a film, or snapshots that are replayed like one.
  [[nodiscard]] FilmReach* film_reach() { return reach_ ? &*reach_ : nullptr; }

  // The boards that a resumed wait and a resumed film began with. Absent if they begin with this run, or if the board
  // was too large to keep.
  [[nodiscard]] const std::optional<BoardPlan>& wait_start() const { return wait_start_; }
  [[nodiscard]] const std::optional<BoardPlan>& film_start() const { return film_start_; }

  /// The rows of `--stats` that the run before could not write.
  [[nodiscard]] const std::string& inherited_rows() const { return inherited_rows_; }

  /// For the next checkpoint.
  [[nodiscard]] JobFields fields(const std::string& unwritten_rows) const;

 private:
  class SavedJob;

  void resume_wait(const SavedJob& saved);
  void resume_film(const SavedJob& saved, const BigInt& target);

  JobFields fixed_fields_;  // Those that stay as they are throughout the job.
  std::optional<WatchLog> watch_;
  std::optional<FilmReach> reach_;
  std::optional<BoardPlan> wait_start_;
  std::optional<BoardPlan> film_start_;
  std::string inherited_rows_;
};

}  // namespace wl

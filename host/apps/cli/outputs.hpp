// The files that a run writes.
#pragma once

#include <exception>
#include <list>
#include <optional>
#include <set>
#include <stop_token>
#include <string>

#include "host/apps/cli/film_file.hpp"
#include "host/apps/cli/job_state.hpp"
#include "host/apps/cli/run_settings.hpp"
#include "host/apps/cli/stats_file.hpp"
#include "host/apps/cli/team.hpp"

namespace wl {

/// Runs several writes and collects their errors, so that one failure does not cost a long run its other files.
class WriteFailures {
 public:
  explicit WriteFailures(const Console& console, std::exception_ptr first = nullptr)
      : console_(console), first_(std::move(first)) {}

  /// Keeps the first wl::Error, and prints any later one.
  void attempt(const std::function<void()>& write);
  [[nodiscard]] bool any() const { return first_ != nullptr; }
  void throw_first() const;

 private:
  const Console& console_;
  std::exception_ptr first_;
};

/// Every member of the team makes one and calls it alike; the leader holds the open files. A stop abandons a snapshot
/// or an output, but never the checkpoint.
class Outputs {
 public:
  /// `film_region` is what the frames of a film show. Without it, films are left out.
  Outputs(const RunSettings& settings, Team& team, const Console& console, const BoardPlan& plan, const JobState& job,
          const std::optional<BigRect>& film_region, std::stop_token stop);

  /// Whether `sample` has anything to do.
  [[nodiscard]] bool wants_samples() const;
  /// Whether a census is all that a sample of this board needs, and the samples are evenly spaced.
  [[nodiscard]] bool wants_only_censuses(const Backend& board) const;
  /// Writes the rows of the samples from generation `first` on, which `board` has passed. Fails as `sample` does.
  void add_rows(const Backend& board, const BigInt& first, std::span<const Census> censuses);
  /// Writes a row of statistics, a snapshot and a frame, unless it has for this generation. If that fails, it still
  /// tries to write the checkpoint. Throws Interrupted.
  void sample(const Backend& board);
  /// As `sample`, for the run's first generation. A resumed run writes no extra row or snapshot there, because an
  /// uninterrupted run would have none.
  void sample_first(const Backend& board);
  void checkpoint(const Backend& board);
  /// Writes the last checkpoint, and after a whole run the files of `--output`, which otherwise stay as they were.
  /// Returns those that it has written.
  std::vector<std::string> finish(const Backend& board, bool whole_run, WriteFailures& failures);

  /// The generation of the last checkpoint.
  [[nodiscard]] const std::optional<BigInt>& checkpointed() const { return checkpointed_; }

 private:
  void open_stats(const BoardPlan& plan);
  void write_samples(const Backend& board, bool with_row, bool with_snapshot);
  /// Call it while a RunError is being handled.
  void checkpoint_and_rethrow(const Backend& board);
  void write_snapshot(const Backend& board);
  void save_checkpoint(const Backend& board);
  void save(const Backend& board, const std::string& path, SaveRequest request);

  const RunSettings& settings_;
  Team& team_;
  const Console& console_;
  const JobState& job_;
  SaveRequest saving_;
  std::set<std::string> snapshot_warnings_;  // Without the file's name, so that each is given once.
  std::optional<StatsFile> stats_;
  std::optional<Framing> film_framing_;
  std::list<FilmFile> films_;
  bool continues_rows_ = false;
  bool continues_snapshots_ = false;
  // The generation at which each was last written.
  std::optional<BigInt> row_;
  std::optional<BigInt> snapshot_;
  std::optional<BigInt> frame_;
  std::optional<BigInt> checkpointed_;
};

}  // namespace wl

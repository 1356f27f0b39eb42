// What the options of `run` say.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "host/apps/cli/command.hpp"
#include "host/apps/cli/intervals.hpp"
#include "host/apps/cli/time_limit.hpp"
#include "host/services/request/board_files.hpp"
#include "host/services/request/board_request.hpp"

namespace wl {

/// Throws InputError if two outputs are one file.
void check_paths_differ(const std::vector<std::string>& paths);

struct RunSettings {
  BoardRequest board;
  BackendOptions backend;

  std::optional<BigInt> generations;
  std::optional<BigInt> to;
  bool until_stable = false;
  EndTime end_time;

  std::vector<std::string> outputs;
  std::string checkpoint;
  Interval checkpoint_every;
  std::string stats;
  std::string snapshot;
  std::optional<BigRect> snapshot_crop;  ///< No option sets it: it is what a first pass has found.
  std::optional<Sampling> every;
  PictureRequest picture;
  bool region_is_doubtful = false;  ///< As in 0,0,100,100, which is a square of side 100,100.
  std::chrono::milliseconds frame_delay{50};
  bool quiet = false;

  [[nodiscard]] Sampling sampling() const { return every.value_or(Sampling()); }
  /// Whether `-g` or `--to` is given.
  [[nodiscard]] bool has_target() const { return generations || to; }

  /// Whether a file goes to standard output, so that the summary cannot.
  [[nodiscard]] bool takes_standard_output() const;
  /// Whether one goes to standard error, so that lines of progress cannot.
  [[nodiscard]] bool takes_standard_error() const;
  /// Whether it writes any file other than standard output. A closed pipe must then not kill it.
  [[nodiscard]] bool has_files_to_lose() const;
  /// Whether the path of any output or snapshot passes this test.
  [[nodiscard]] bool writes(bool (*is_of_kind)(std::string_view)) const;
  /// What `--region` leaves of the pattern in this file. Beside a picture or a film it crops only arrays: scripts
  /// that frame a picture rely on getting their pattern whole.
  [[nodiscard]] std::optional<BigRect> crop(const std::string& path) const;
  /// Whether `path` is the file that the pattern comes from, under any name.
  [[nodiscard]] bool is_pattern_file(const std::string& path) const;

  /// Whether each snapshot has a file of its own.
  [[nodiscard]] bool numbers_snapshots() const { return snapshot.find("{}") != std::string::npos; }
  /// Whether those files are arrays whose size neither `--region` nor the grid fixes.
  [[nodiscard]] bool has_unsized_snapshots(const Grid& grid) const;
  /// Whether they then wait for a second pass, which gives them all the box around them all. That takes a run whose
  /// samples and end do not depend on the clock.
  [[nodiscard]] bool replays_snapshots(const Grid& grid) const {
    return has_unsized_snapshots(grid) && has_target() && !end_time && sampling().time() == nullptr;
  }
  /// The generation is padded with zeros, so that the files sort in order.
  [[nodiscard]] std::string snapshot_path(const BigInt& generation) const;
};

/// They write to `settings`, which must outlive them.
std::vector<Option> run_options(RunSettings& settings);

/// Refuses options that contradict each other, or that would do nothing. Throws InputError.
void check_run_settings(const RunSettings& settings, const Console& console);

}  // namespace wl

// The cells that every frame of a run's film, a GIF or an MP4, shows.
#pragma once

#include <optional>

#include "host/apps/cli/run_settings.hpp"

namespace wl {

/// Throws LimitError if a film from generation `start` to `target` would have too many frames.
void check_frame_count(const RunSettings& settings, const BigInt& start, const BigInt& target);

/// The region, if it is known before the run: the user has chosen it, or a soup fills the grid.
std::optional<BigRect> known_film_region(const RunSettings& settings, const BoardPlan& plan);

/// Finds the region when it is not known beforehand. A first run, which draws no frames, looks at the pattern's
/// bounding box at intervals, and the region is the box around all of those.
class FilmReach {
 public:
  /// `bounds` is what a resumed run has found before.
  FilmReach(BigInt start, const BigInt& target, std::optional<BigRect> bounds = std::nullopt)
      : start_(std::move(start)), span_(target - start_), bounds_(std::move(bounds)) {}

  [[nodiscard]] const BigInt& start() const { return start_; }
  /// The next generation at which to call `look`. `generation` must be short of the target.
  [[nodiscard]] BigInt next_look(const BigInt& generation) const;
  void look(const Backend& board);
  /// For arrays, from which no cell may be missing.
  void also_look_at(Sampling samples) { samples_ = std::move(samples); }

  [[nodiscard]] const std::optional<BigRect>& bounds() const { return bounds_; }
  [[nodiscard]] BigRect region(const Grid& grid) const { return default_region({.bounds = bounds_}, grid); }

 private:
  BigInt start_;
  BigInt span_;
  std::optional<BigRect> bounds_;
  std::optional<Sampling> samples_;
};

}  // namespace wl

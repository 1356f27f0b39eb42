#pragma once

#include <memory>
#include <stop_token>

#include "host/engines/table.hpp"
#include "host/services/session/clip.hpp"

namespace wl {

/// Steps a clip by itself, as if alone on the plane, and remembers where it began so that it can go back.
class Evolution {
 public:
  /// To go back from where it began, a clip must repeat within this many generations.
  static constexpr std::int64_t kLongestPeriod = 4096;

  /// `cells` one generation later under the rule of `board`, or earlier if not `forward`. Where the background flashes
  /// it is two, so that they still suit the board. The box keeps its margins around the live cells.
  /// Throws InputError if the earlier cells cannot be known, and Interrupted.
  PlacedClip step(const PlacedClip& cells, bool forward, const Backend& board, const BackendOptions& options,
                  const std::stop_token& stop);

 private:
  /// All that decides how a clip evolves.
  struct Stage {
    Clip clip;
    Rule rule;
    int phase = 0;   ///< The rule's.
    int parity = 0;  ///< Of its corner's column + row, where the rule is checkered.

    friend bool operator==(const Stage&, const Stage&) = default;
  };

  static Stage stage_of(const PlacedClip& cells, const Backend& board);
  /// The first stage after this many generations, either way. Its corner began at (0, 0).
  [[nodiscard]] static PlacedClip evolved(const Stage& first, std::int64_t generations, const BackendOptions& options,
                                          const std::stop_token& stop);

  std::shared_ptr<const Stage> first_;
  std::shared_ptr<const Stage> latest_;
  std::int64_t generations_ = 0;  // From the first to the latest.
  Point shift_;                   // Of the corner, over those.
};

}  // namespace wl

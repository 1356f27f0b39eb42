// Fitting the tones of a picture to the densities that are in view, so that a soup is neither flat nor glaring.
#pragma once

#include <span>
#include <vector>

#include "host/base/rect.hpp"
#include "host/io/images/theme.hpp"

namespace wl {

/// How far up its state's tones a square of some density is drawn. viewer/render/shaders/colour.frag does the same.
///
///           1 |                 ____
///   brightest |             .-'
///     dimmest | ______ .-'
///             +-------+-----+-------  density, on a log scale
///                  sparse  dense
struct Shading {
  double sparse = 0.5;  ///< The densities at the ends of the legend. Most live squares in view lie between them.
  double dense = 1;
  double dimmest = 1;  ///< Their strengths, from 0 to 1.
  double brightest = 1;

  /// The gain in strength for each doubling of the density.
  [[nodiscard]] double slope() const;
  /// In the `rule_palette` of a rule with this many states.
  [[nodiscard]] std::vector<Tone> tones(std::span<const Shade> samples, int states) const;

  friend bool operator==(const Shading&, const Shading&) = default;
};

/// From some or all of the samples of a view at `level`, the empty ones too. They stand for `share_of_view` of it, and
/// the rest is taken to be empty. The more of the view that life covers, the further it stays from the brightest tone.
Shading fit_shading(std::span<const Shade> samples, int level, int states, double share_of_view = 1);

/// `last`, moved no more than it must be to come near `fitted`, so that a running board does not flicker.
Shading steadied_shading(const Shading& last, const Shading& fitted);

/// Parts of `area`, spread evenly down it: enough samples for a fit, and few enough to fetch from a GPU.
std::vector<Rect> bands_to_fit(const Rect& area);

}  // namespace wl

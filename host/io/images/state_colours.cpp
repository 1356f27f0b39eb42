#include "host/io/images/state_colours.hpp"

#include <algorithm>
#include <cmath>

#include "host/model/rules/look.hpp"

namespace wl {
namespace {

// Differences from the background, in L*.
constexpr double kLeastStateContrast = 18;
constexpr double kAmpleStateContrast = 28;

int tones_per_state(int states) { return 255 / (states - 1); }

/// `colour`, or if it lacks contrast, a mix of it with white or black. The colours that lack it are spread between the
/// least and the ample contrast, so that they keep their order and white stays apart from pale grey.
Rgb legible_colour(Rgb colour, const Theme& theme) {
  // From the end of the scale that the background is at.
  const auto height = [&theme](Rgb of) { return theme.dark ? lightness_of(of) : 100 - lightness_of(of); };
  const double ample = height(theme.background) + kAmpleStateContrast;
  if (height(colour) >= ample) return colour;
  const double wanted = std::lerp(height(theme.background) + kLeastStateContrast, ample, height(colour) / ample);
  const Rgb far_end = Rgb::hex(theme.dark ? 0xFFFFFF : 0);
  double share = 1;
  for (int halvings = 1; halvings <= 8; ++halvings) {
    const double less = share - std::ldexp(1, -halvings);
    if (height(mix_colours(colour, far_end, less)) >= wanted) share = less;
  }
  return mix_colours(colour, far_end, share);
}

/// State 1 is black, and each later one is paler.
Rgb plain_state_colour(int state, int states, const Theme& theme) {
  constexpr double kPalest = 0.72;
  return mix_colours(theme.ramp.back(), theme.background, kPalest * (state - 1) / std::max(states - 2, 1));
}

/// The dimmest mix of `colour` with the background that is still plain to see.
Rgb sparsest_colour(Rgb colour, const Theme& theme) {
  constexpr int kSteps = 32;
  constexpr double kContrast = 12;
  for (int step = kSteps / 4; step < kSteps; ++step) {
    const Rgb dim = mix_colours(theme.background, colour, static_cast<double>(step) / kSteps);
    if (std::abs(lightness_of(dim) - lightness_of(theme.background)) >= kContrast) return dim;
  }
  return colour;
}

}  // namespace

double lightness_of(Rgb colour) {
  const auto linear = [](std::uint8_t channel) {
    const double value = channel / 255.0;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  };
  const double luminance = 0.2126 * linear(colour.r) + 0.7152 * linear(colour.g) + 0.0722 * linear(colour.b);
  return luminance <= 0.008856 ? 903.3 * luminance : 116 * std::cbrt(luminance) - 16;
}

Palette rule_palette(const Theme& theme, const Rule& rule) {
  const std::vector<RuleLook::Colour>& colours = rule.look().colours;
  if (colours.empty()) return theme.palette();
  const int states = rule.shape().states;
  const int steps = tones_per_state(states);
  Palette palette;
  palette.fill(theme.background);
  for (int state = 1; state < states; ++state) {
    const auto [r, g, b] = colours.at(state);
    const Rgb full = theme.plain ? plain_state_colour(state, states, theme) : legible_colour({r, g, b}, theme);
    const Rgb sparsest = sparsest_colour(full, theme);
    for (int step = 1; step <= steps; ++step) {
      palette[(state - 1) * steps + step] = mix_colours(sparsest, full, static_cast<double>(step) / steps);
    }
  }
  return palette;
}

bool RuleColours::update(const Theme& theme, const Rule& rule) {
  // Copies of a rule share one look, and `rule_` keeps its address from being used again.
  if (&theme == theme_ && &rule.look() == &rule_.look()) return false;
  palette_ = rule_palette(theme, rule);
  theme_ = &theme;
  rule_ = rule;
  return true;
}

Rgb RuleColours::of_state(State state) const { return palette_[tone_of_state(state, rule_.shape().states)]; }

Tone tone_of_state(State state, int states) { return static_cast<Tone>(state * tones_per_state(states)); }

std::vector<Tone> rule_tone_curve(int level, int states) {
  if (states == 2) return tone_curve(level);
  // These boards run from a few sparks to solid machinery, so the curve rises at once and then levels off. It eases in
  // small squares, where one cell is already a large share.
  const double half_way = std::max(0.1, std::ldexp(2, -2 * std::min(level, 8)));
  const int steps = tones_per_state(states);
  std::vector<Tone> tones(std::size_t{kFullShade} + 1);
  for (int share = 1; share <= 255; ++share) {
    const double density = share / 255.0;
    const double rise = density * (1 + half_way) / (density + half_way);
    const int step = std::max(1, static_cast<int>(std::lround(steps * rise)));
    for (int state = 1; state < states; ++state) {
      tones[state_shade(static_cast<Shade>(share * 257), static_cast<State>(state))] =
          static_cast<Tone>((state - 1) * steps + step);
    }
  }
  return tones;
}

}  // namespace wl

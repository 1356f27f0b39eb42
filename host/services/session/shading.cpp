#include "host/services/session/shading.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/io/images/state_colours.hpp"

namespace wl {
namespace {

/// The logarithm of its density.
double octave_of_shade(Shade shade, int states) {
  return std::log2(static_cast<float>(states > 2 ? share_of_shade(shade) : shade) / kFullShade);
}

/// From 0 at `from` to 1 at `to`.
double share_between(double from, double to, double value) {
  return std::clamp((value - from) / (to - from), 0.0, 1.0);
}

struct OctaveSpread {
  double mean = 0;
  double deviation = 0;
};

/// The mean and the deviation move smoothly with the view, which percentiles do not. The few samples that a pattern's
/// edge only partly fills would decide the deviation, so the low side is winsorised.
OctaveSpread spread_without_fringe(std::span<const float> octaves) {
  constexpr int kPasses = 4;
  constexpr double kDeviationsKept = 2.5;
  if (octaves.empty()) return {};
  OctaveSpread spread;
  double least = std::numeric_limits<double>::lowest();
  for (int pass = 0; pass < kPasses; ++pass) {
    double sum = 0;
    double squares = 0;
    for (const float octave : octaves) {
      const double kept = std::max<double>(octave, least);
      sum += kept;
      squares += kept * kept;
    }
    const auto count = static_cast<double>(octaves.size());
    spread.mean = sum / count;
    spread.deviation = std::sqrt(std::max(squares / count - spread.mean * spread.mean, 0.0));
    least = spread.mean - kDeviationsKept * spread.deviation;
  }
  return spread;
}

}  // namespace

double Shading::slope() const { return (brightest - dimmest) / std::log2(dense / sparse); }

std::vector<Tone> Shading::tones(std::span<const Shade> samples, int states) const {
  const int steps = tone_of_state(1, states);
  const double gain = slope();
  const double first_octave = std::log2(sparse);
  std::vector<Tone> result(samples.size());
  std::ranges::transform(samples, result.begin(), [&](Shade shade) -> Tone {
    if (shade == 0) return 0;
    const double strength = std::clamp(dimmest + gain * (octave_of_shade(shade, states) - first_octave), dimmest, 1.0);
    const int step = std::max(1, static_cast<int>(std::lrint(steps * strength)));
    return static_cast<Tone>((states > 2 ? state_of_shade(shade) - 1 : 0) * steps + step);
  });
  return result;
}

Shading fit_shading(std::span<const Shade> samples, int level, int states, double share_of_view) {
  const auto live = static_cast<double>(samples.size() - std::ranges::count(samples, Shade{0}));
  const double cover = live == 0 ? 0 : share_of_view * live / static_cast<double>(samples.size());
  if (level == 0) {
    // Single cells keep their own colours, unless a multitude of them would glare.
    const double crowding = states > 2 ? 0 : share_between(0.08, 0.2, cover) * share_between(500, 2000, live);
    const double strength = std::lerp(1, 0.66, crowding);
    return {.dimmest = strength, .brightest = strength};
  }

  std::vector<float> octaves;
  octaves.reserve(samples.size());
  for (const Shade shade : samples) {
    if (shade != 0) octaves.push_back(static_cast<float>(octave_of_shade(shade, states)));
  }
  const auto [mean, deviation] = spread_without_fringe(octaves);
  constexpr double kLeastSpan = 0.25;  // Keeps an even field from being drawn as loud noise.
  // The mean lies a third of the way up, so that the usual is dark and what is denser stands out.
  const double span = std::max(3.6 * deviation, kLeastSpan);

  // A few samples say little, so they only nudge the range in which Life usually lies, from thin ash to fresh soup.
  constexpr double kSamplesToTrust = 40;
  const double trust = live / (live + kSamplesToTrust);
  const double lone_cell = std::max(-2.0 * level, states > 2 ? -8.0 : -16.0);
  const double low = std::clamp(std::lerp(std::log2(0.01), mean - span / 3, trust), lone_cell, -kLeastSpan);
  const double high = std::clamp(std::lerp(std::log2(0.4), mean + span * 2 / 3, trust), low + kLeastSpan, 0.0);

  const double crowding = share_between(0.02, 0.16, cover);
  return {.sparse = std::exp2(low),
          .dense = std::exp2(high),
          .dimmest = std::lerp(0.32, 0.08, crowding),
          .brightest = std::lerp(0.92, states > 2 ? 0.8 : 0.66, crowding)};
}

Shading steadied_shading(const Shading& last, const Shading& fitted) {
  constexpr double kSlack = 0.08;
  const double ratio = std::pow(fitted.dense / fitted.sparse, kSlack);
  const auto density = [ratio](double was, double wanted) { return std::clamp(was, wanted / ratio, wanted * ratio); };
  const auto strength = [](double was, double wanted) {
    return wanted == 1 ? 1 : std::clamp(was, wanted - kSlack / 2, wanted + kSlack / 2);
  };
  return {density(last.sparse, fitted.sparse), density(last.dense, fitted.dense),
          strength(last.dimmest, fitted.dimmest), strength(last.brightest, fitted.brightest)};
}

std::vector<Rect> bands_to_fit(const Rect& area) {
  constexpr std::int64_t kMostSamples = 24'000;
  constexpr std::int64_t kBands = 8;
  if (area.empty()) return {};
  const std::int64_t rows = std::max<std::int64_t>(kMostSamples / kBands / area.width(), 1);
  if (rows * kBands >= area.height()) return {area};
  std::vector<Rect> bands;
  for (std::int64_t band = 0; band < kBands; ++band) {
    const std::int64_t top = area.top + (2 * band + 1) * area.height() / (2 * kBands) - rows / 2;
    bands.push_back(Rect::at({area.left, top}, area.width(), rows));
  }
  return bands;
}

}  // namespace wl

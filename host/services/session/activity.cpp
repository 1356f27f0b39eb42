#include "host/services/session/activity.hpp"

#include <algorithm>
#include <cmath>

namespace wl {

HeatScale heat_scale(int level, int states) {
  if (level == 0) return {kFullShade, 1};
  const double side = std::ldexp(1, std::min(level, 16));
  const double unit = std::max(kFullShade / (side * side), states > 2 ? 257.0 : 1.0);
  return {unit, std::max(kFullShade / side / unit, 3.0)};
}

HeatCarry heat_carry(const Frame& last, const Frame& frame) {
  constexpr int kMostLevelsApart = 4;
  constexpr int kFarApart = 1 << 20;
  const View& from = last.view;
  const View& to = frame.view;
  if (frame.document != last.document || frame.rule != last.rule || frame.grid != last.grid) return {};
  if (frame.generation < last.generation || std::abs(to.level - from.level) > kMostLevelsApart) return {};
  const int finer = std::min(from.level, to.level);
  const auto offset = [&](const BigInt& now, const BigInt& before) {
    const BigInt samples = BigInt(now << (to.level - finer)) - BigInt(before << (from.level - finer));
    return std::ldexp(std::clamp(samples, BigInt(-kFarApart), BigInt(kFarApart)).get_d(), finer - from.level);
  };
  const bool passed = frame.generation != last.generation;
  return {.kept = true,
          .compared = passed && to.level == from.level,
          .cools = passed,
          .scale = std::ldexp(1, to.level - from.level),
          .offset = {offset(to.x, from.x), offset(to.y, from.y)}};
}

Rgb still_colour(const Theme& theme) { return mix_colours(theme.background, Rgb::hex(0x808898), 0.55); }

Rgb heat_colour(const Theme& theme, double heat) {
  const std::array stops{mix_colours(theme.background, still_colour(theme), 0.6), theme.heat[0], theme.heat[1],
                         theme.heat[2]};
  const int stop = std::min(static_cast<int>(heat * 3), 2);
  return mix_colours(stops.at(stop), stops.at(stop + 1), heat * 3 - stop);
}

}  // namespace wl

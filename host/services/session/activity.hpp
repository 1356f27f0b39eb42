// The view of activity: how much each sample has changed from frame to frame, shown as heat.
#pragma once

#include "host/services/session/frame_painter.hpp"

namespace wl {

/// A change of n `unit`s in a sample's shade has the heat log(1 + n) / log(1 + most), up to 1.
struct HeatScale {
  double unit = 1;  ///< One cell; or in a large square, the least that a shade can tell.
  double most = 1;
};

/// In chaos, a square's population moves by about as many cells as its side has. That is the hottest.
HeatScale heat_scale(int level, int states);

/// What is left of the last frame's heat, and where it lies.
struct HeatCarry {
  bool kept = false;      ///< Whether any is left.
  bool compared = false;  ///< Whether time has passed and the samples are the same squares, so that change is heat.
  bool cools = false;     ///< Whether time has passed.
  double scale = 1;       ///< A place p among the new samples was at p * scale + offset among the last.
  Pixel offset{};
};

HeatCarry heat_carry(const Frame& last, const Frame& frame);

/// The densest life that is not changing.
Rgb still_colour(const Theme& theme);
/// `heat` is from 0 to 1.
Rgb heat_colour(const Theme& theme, double heat);

}  // namespace wl

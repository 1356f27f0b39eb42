// Turning and flipping cells.
#pragma once

#include "host/model/pattern/cells.hpp"

namespace wl {

/// One of the eight symmetries of a square, as reflections that are made in this order.
struct Reflections {
  bool transpose = false;
  bool left_right = false;
  bool top_bottom = false;
};

/// The cells of `region`, reflected, with the top-left of what the region has become at `corner`.
Cells reflected_cells(const CellSource& source, const Rect& region, Reflections reflections, Point corner);

}  // namespace wl

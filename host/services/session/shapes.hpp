// What a drag with the pen draws.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "host/model/pattern/cells.hpp"
#include "host/model/rules/look.hpp"

namespace wl {

enum class PenShape : std::uint8_t { Freehand, Line, Rectangle, FilledRectangle };

inline constexpr std::array kPenShapes{PenShape::Freehand, PenShape::Line, PenShape::Rectangle,
                                       PenShape::FilledRectangle};

std::string_view name_of(PenShape shape);

/// A shape between two cells, both included. Freehand is a line.
struct Sketch {
  /// The most cells from one end to the other, each way.
  static constexpr std::int64_t kLongest = 1 << 14;

  PenShape shape = PenShape::Line;
  Point from;
  Point to;
  Tiling tiling = Tiling::Square;
  State state = 1;  ///< What the pen gives its cells.

  [[nodiscard]] Rect box() const { return Rect::at(from, 1, 1).joined(Rect::at(to, 1, 1)); }
  /// Rectangles that make it up, and do not overlap.
  [[nodiscard]] std::vector<Rect> parts() const;
  [[nodiscard]] Cells cells() const;
};

/// The cells of a straight line, both ends included. Each touches the next.
Cells line_of_cells(Point from, Point to, Tiling tiling = Tiling::Square);

/// What is left of `whole` without `hole`, as up to four rectangles that do not overlap.
std::vector<Rect> parts_outside(const Rect& whole, const Rect& hole);

}  // namespace wl

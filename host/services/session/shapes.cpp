#include "host/services/session/shapes.hpp"

#include <algorithm>

#include "host/services/session/hexagons.hpp"

namespace wl {
namespace {

std::vector<Rect> line_of_hexagons(Point from, Point to) {
  const Point way{to.x - from.x, to.y - from.y};
  const std::int64_t steps = std::max<std::int64_t>({std::abs(way.x), std::abs(way.y), std::abs(way.x - way.y)});
  // A line that runs along the sides of hexagons must keep to one side of them.
  const glm::dvec2 nudge(1e-7, 3e-7);
  std::vector<Rect> cells{Rect::at(from, 1, 1)};
  for (std::int64_t step = 1; step <= steps; ++step) {
    const double share = static_cast<double>(step) / static_cast<double>(steps);
    const Point cell = nearest_hexagon(glm::dvec2(way.x, way.y) * share + nudge);
    cells.push_back(cells.front().moved(cell.x, cell.y));
  }
  return cells;
}

std::vector<Rect> line_of_squares(Point from, Point to) {
  const std::int64_t steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  const auto part = [steps](std::int64_t way, std::int64_t step) {
    return floor_div(2 * way * step + steps, 2 * steps);
  };
  std::vector<Rect> cells{Rect::at(from, 1, 1)};
  for (std::int64_t step = 1; step <= steps; ++step) {
    cells.push_back(cells.front().moved(part(to.x - from.x, step), part(to.y - from.y, step)));
  }
  return cells;
}

}  // namespace

std::string_view name_of(PenShape shape) {
  constexpr std::array<std::string_view, kPenShapes.size()> kNames{"Freehand", "Line", "Rectangle", "Filled"};
  return kNames[static_cast<std::size_t>(shape)];
}

std::vector<Rect> Sketch::parts() const {
  if (shape == PenShape::FilledRectangle) return {box()};
  if (shape == PenShape::Rectangle) return parts_outside(box(), box().grown(-1));
  return tiling == Tiling::Hexagonal ? line_of_hexagons(from, to) : line_of_squares(from, to);
}

Cells Sketch::cells() const {
  Cells cells;
  for (const Rect& part : parts()) {
    const Point first = Block::corner_of({part.left, part.top});
    for (std::int64_t y = first.y; y < part.bottom; y += kBlockSide) {
      for (std::int64_t x = first.x; x < part.right; x += kBlockSide) {
        Block& block = cells.block_at({x, y});
        for (std::int64_t row = std::max(part.top, y); row < std::min(part.bottom, y + kBlockSide); ++row) {
          block.rows[row - y] |= bit_range(part.left - x, part.right - x);
        }
      }
    }
  }
  return cells;
}

Cells line_of_cells(Point from, Point to, Tiling tiling) { return Sketch{PenShape::Line, from, to, tiling}.cells(); }

std::vector<Rect> parts_outside(const Rect& whole, const Rect& hole) {
  const Rect inner = hole.clipped(whole);
  if (inner.empty()) return {whole};
  std::vector<Rect> parts{{whole.left, whole.top, whole.right, inner.top},
                          {whole.left, inner.top, inner.left, inner.bottom},
                          {inner.right, inner.top, whole.right, inner.bottom},
                          {whole.left, inner.bottom, whole.right, whole.bottom}};
  std::erase_if(parts, [](const Rect& part) { return part.empty(); });
  return parts;
}

}  // namespace wl

#include "host/model/pattern/reflection.hpp"

#include <algorithm>
#include <utility>

namespace wl {
namespace {

/// Swaps x and y, by exchanging ever smaller squares across the diagonal.
void mirror_diagonally(Block& block) {
  std::swap(block.corner.x, block.corner.y);
  std::uint64_t low = 0xFFFFFFFF;
  for (int half = kBlockSide / 2; half != 0; half /= 2, low ^= low << half) {
    for (int row = 0; row < kBlockSide; ++row) {
      if ((row & half) != 0) continue;
      const std::uint64_t differ = ((block.rows[row] >> half) ^ block.rows[row + half]) & low;
      block.rows[row] ^= differ << half;
      block.rows[row + half] ^= differ;
    }
  }
}

void mirror_top_bottom(Block& block, std::int64_t height) {
  std::reverse(block.rows.begin(), block.rows.end());
  block.corner.y = height - kBlockSide - block.corner.y;
}

}  // namespace

Cells reflected_cells(const CellSource& source, const Rect& region, Reflections reflections, Point corner) {
  const std::int64_t width = reflections.transpose ? region.height() : region.width();
  const std::int64_t height = reflections.transpose ? region.width() : region.height();
  Cells result;
  source.read(region, [&](std::span<const Block> blocks) {
    for (Block block : blocks) {
      block.corner = {block.corner.x - region.left, block.corner.y - region.top};
      // A flip from left to right is one from top to bottom between two transpositions.
      if (reflections.transpose != reflections.left_right) mirror_diagonally(block);
      if (reflections.left_right) {
        mirror_top_bottom(block, width);
        mirror_diagonally(block);
      }
      if (reflections.top_bottom) mirror_top_bottom(block, height);
      block.corner = {block.corner.x + corner.x, block.corner.y + corner.y};
      result.add(block);
    }
  });
  return result;
}

}  // namespace wl

#include "host/services/session/clip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/model/pattern/reflection.hpp"

namespace wl {
namespace {

/// `cells` are some of the live ones in a row.
State lowest_state_among(Stack stack, int row, std::uint64_t cells) {
  for (std::size_t index = stack.size(); index-- > 0;) {
    if (const std::uint64_t lower = cells & ~stack[index].rows[row]; lower != 0) cells = lower;
  }
  return state_at(stack, std::countr_zero(cells), row);
}

}  // namespace

void for_each_block(const CellSource& source, const Rect& region, const std::function<void(const Block&)>& visit) {
  source.read(region, [&visit](std::span<const Block> blocks) {
    for (const Block& block : blocks) visit(block);
  });
}

Rect turned_region(const Rect& region, Turn turn) {
  if (turn == Turn::FlipLeftRight || turn == Turn::FlipTopBottom) return region;
  // Division rounds towards zero, so that turning twice comes back to the same place.
  const std::int64_t shift = (region.width() - region.height()) / 2;
  return Rect::at({region.left + shift, region.top - shift}, region.height(), region.width());
}

Clip Clip::cut_from(const CellSource& source, const Rect& region, std::uint64_t max_bytes) {
  Clip clip{{}, region.width(), region.height()};
  for_each_block(source, region, [&](Block block) {
    block.corner = {block.corner.x - region.left, block.corner.y - region.top};
    clip.cells.add(block);
    if (clip.cells.block_count() * Cells::kBytesPerBlock > max_bytes) {
      throw LimitError(fmt::format("these cells need more than the {} that a copy may take; select fewer",
                                   format_bytes(static_cast<double>(max_bytes))));
    }
  });
  return clip;
}

Clip Clip::turned(Turn turn) const {
  const Reflections reflections{.transpose = turn == Turn::Clockwise || turn == Turn::Anticlockwise,
                                .left_right = turn == Turn::Clockwise || turn == Turn::FlipLeftRight,
                                .top_bottom = turn == Turn::Anticlockwise || turn == Turn::FlipTopBottom};
  const Rect room = turned_region({0, 0, width, height}, turn);
  return {reflected_cells(cells, {0, 0, width, height}, reflections, {}), room.width(), room.height()};
}

Rect Clip::centred_on(Point cell, const Rect& room) const {
  // A clip that is larger than the room may lie anywhere that covers it.
  const auto nearest = [](std::int64_t wanted, std::int64_t one_limit, std::int64_t other_limit) {
    return std::clamp(wanted, std::min(one_limit, other_limit), std::max(one_limit, other_limit));
  };
  const Rect wanted = Rect::centred(width, height).moved(cell.x, cell.y);
  return Rect::at(
      {nearest(wanted.left, room.left, room.right - width), nearest(wanted.top, room.top, room.bottom - height)}, width,
      height);
}

Silhouette silhouette_of(const Clip& clip, int most_pixels) {
  const View view = frame_region({0, 0, clip.width, clip.height}, PictureSize{most_pixels, most_pixels}).view;
  Silhouette result{
      {view.width, view.height}, std::vector<State>(static_cast<std::size_t>(view.width) * view.height), view.level};
  const int side = 1 << std::min(view.level, 6);  // Of a pixel, within one block.
  const std::uint64_t one_pixel = UINT64_MAX >> (kBlockSide - side);
  const auto add = [&](Stack stack) {
    const Block live = live_cells(stack);
    for (int row = 0; row < kBlockSide; ++row) {
      for (std::uint64_t bits = live.rows[row]; bits != 0;) {
        const int column = std::countr_zero(bits) & -side;
        State& pixel =
            result
                .states[((live.corner.y + row) >> view.level) * view.width + ((live.corner.x + column) >> view.level)];
        pixel = lowest_state(pixel, lowest_state_among(stack, row, bits & one_pixel << column));
        bits &= ~(one_pixel << column);
      }
    }
  };
  clip.cells.read(Rect::everything(), [&](std::span<const Block> blocks) { for_each_stack(blocks, add); });
  return result;
}

}  // namespace wl

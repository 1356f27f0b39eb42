#include "host/io/formats/arrays.hpp"

#include <fmt/core.h>

#include <charconv>
#include <vector>

#include "host/base/memory.hpp"
#include "host/model/pattern/quadtree.hpp"
#include "host/model/pattern/state_array.hpp"

namespace wl::formats {
namespace {

constexpr std::int64_t kArrayPieceCells = std::int64_t{1} << 22;
constexpr std::int64_t kMostArrayCellsRead = std::int64_t{1} << 50;
constexpr std::int64_t kMostArrayBytesWritten = std::int64_t{1} << 34;

void for_each_array_piece(const Rect& whole, const std::function<void(const Rect&, std::span<State>)>& visit) {
  if (whole.empty()) return;
  const std::int64_t width = std::min(whole.width(), kArrayPieceCells);
  const std::int64_t height = std::min(whole.height(), kArrayPieceCells / width);
  std::vector<State> states(width * height);
  for (std::int64_t y = whole.top; y < whole.bottom; y += height) {
    for (std::int64_t x = whole.left; x < whole.right; x += width) {
      const Rect piece = Rect::at({x, y}, width, height).clipped(whole);
      visit(piece, std::span(states).first(piece.width() * piece.height()));
    }
  }
}

void transpose_states(std::span<const State> from, std::int64_t width, std::vector<State>& to) {
  const std::int64_t height = std::ssize(from) / width;
  to.resize(from.size());
  // A few rows at a time, which stay in the cache.
  constexpr std::int64_t kRows = 8;
  for (std::int64_t top = 0; top < height; top += kRows) {
    for (std::int64_t x = 0; x < width; ++x) {
      for (std::int64_t y = top; y < std::min(top + kRows, height); ++y) to[x * height + y] = from[y * width + x];
    }
  }
}

void draw_states(std::span<const State> states, const Rect& rect, CellBuffer& buffer) {
  StateArray(states, rect).read(rect, [&buffer](std::span<const Block> blocks) {
    for_each_stack(blocks, [&buffer](Stack stack) {
      const Point corner = stack.front().corner;
      for (int row = 0; row < kBlockSide; ++row) {
        WordPlanes words{};
        for (const Block& block : stack) words[block.plane] = block.rows[row];
        buffer.add_words(corner.x, corner.y + row, words, static_cast<int>(stack.back().plane) + 1);
      }
    });
  });
}

}  // namespace

Size array_size(std::string_view width, std::string_view height) {
  const auto side = [](std::string_view digits) {
    std::int64_t number = INT64_MAX;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
  };
  const Size size{side(width), side(height)};
  if (size.width > kMostArrayCellsRead / std::max<std::int64_t>(size.height, 1) || size.height > kMostArrayCellsRead) {
    throw LimitError("its header gives it more than 2^50 cells, which is the limit; the file may be damaged");
  }
  return size;
}

void read_array(PatternBuilder& builder, Point corner, const Size& size, bool transposed,
                const ArrayPieceReader& next) {
  const auto turned = [transposed](const Rect& rect) {
    return transposed ? Rect{rect.top, rect.left, rect.bottom, rect.right} : rect;
  };
  std::vector<State> rows;
  for_each_array_piece(turned(Rect::at(corner, size.width, size.height)),
                       [&](const Rect& piece, std::span<State> states) {
                         next({piece.width(), piece.height()}, states);
                         if (transposed) transpose_states(states, piece.width(), rows);
                         draw_states(transposed ? std::span(rows) : states, turned(piece), builder.buffer());
                       });
}

BigRect array_extent(const Grid& grid, const std::optional<BigRect>& bounds) {
  const Rect whole = grid.bounds();
  BigRect extent = bounds.value_or(BigRect());
  if (grid.width != 0) extent = {whole.left, extent.y, grid.width, extent.height};
  if (grid.height != 0) extent = {extent.x, whole.top, extent.width, grid.height};
  return extent;
}

void check_array_size(const BigRect& extent, int bits_per_cell) {
  if ((extent.width * bits_per_cell + 7) / 8 * extent.height <= kMostArrayBytesWritten) return;
  throw LimitError(
      fmt::format("an array of {} by {} cells is past the limit of {}; choose a part with --region, or save the "
                  "pattern as .rle or .mc",
                  with_separators(extent.width), with_separators(extent.height),
                  format_bytes(static_cast<double>(kMostArrayBytesWritten))));
}

void write_array(const CellSource& cells, const BigRect& extent, const ArrayPieceWriter& next) {
  const auto write = [&next](const CellSource& source, const Rect& whole) {
    for_each_array_piece(whole, [&](const Rect& piece, std::span<State> states) {
      read_states(source, piece, states);
      next({piece.width(), piece.height()}, states);
    });
  };
  if (const std::optional<Rect> near = extent.narrow()) return write(cells, *near);
  const std::shared_ptr<const Quadtree> tree = cells.tree();
  Quadtree moved = tree ? *tree : Quadtree::centred(cells);
  moved.x -= extent.x;
  moved.y -= extent.y;
  write(moved, Rect::at({}, extent.width.get_si(), extent.height.get_si()));
}

}  // namespace wl::formats

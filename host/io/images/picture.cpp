#include "host/io/images/picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/error.hpp"
#include "host/io/images/state_colours.hpp"

namespace wl {
namespace {

constexpr PictureSize kDefaultPictureLimit{1920, 1080};
constexpr int kDefaultCellPixels = 16;
/// From this many pixels a cell, a line of background parts the cells.
constexpr int kGapFromPixels = 6;

/// How many squares of side 2^level the cells [start, start + length) meet.
BigInt squares_met(const BigInt& start, const BigInt& length, int level) {
  return BigInt((start + length - 1) >> level) - BigInt(start >> level) + 1;
}

/// The lowest level at which the cells meet at most `room` squares. Cells on both sides of 0 meet two at any level.
int level_to_fit(const BigInt& start, const BigInt& length, int room) {
  const BigInt cells_per_pixel = length / room;
  int level = static_cast<int>(mpz_sizeinbase(cells_per_pixel.get_mpz_t(), 2)) - 1;
  while (squares_met(start, length, level) > std::max(room, 2)) ++level;
  return level;
}

void check_picture(const BigRect& region, PictureSize size) {
  if (region.width <= 0 || region.height <= 0) throw InputError("a picture's region must be at least 1x1 cells");
  if (size.width <= 0 || size.height <= 0) throw InputError("a picture must be at least 1x1 pixels");
  if (size.width > kMaxPictureSide || size.height > kMaxPictureSide) {
    throw LimitError(fmt::format("a picture of {}x{} pixels is past the limit of {} on a side; ask for a smaller one",
                                 size.width, size.height, kMaxPictureSide));
  }
}

}  // namespace

Framing frame_region(const BigRect& region, std::optional<PictureSize> size) {
  const PictureSize room = size.value_or(kDefaultPictureLimit);
  check_picture(region, room);
  const int level =
      std::max(level_to_fit(region.x, region.width, room.width), level_to_fit(region.y, region.height, room.height));
  const auto samples = [level](const BigInt& start, const BigInt& length, int most) {
    return std::min(static_cast<int>(squares_met(start, length, level).get_si()), most);
  };
  const View view{region.x >> level, region.y >> level, level, samples(region.x, region.width, room.width),
                  samples(region.y, region.height, room.height)};
  int cell_pixels = level == 0 ? std::min(room.width / view.width, room.height / view.height) : 1;
  if (!size) cell_pixels = std::min(cell_pixels, kDefaultCellPixels);
  return {view, cell_pixels, size.value_or(PictureSize{view.width * cell_pixels, view.height * cell_pixels})};
}

BigRect box_around_both(const BigRect& a, const BigRect& b) {
  const BigInt x = std::min(a.x, b.x);
  const BigInt y = std::min(a.y, b.y);
  return {x, y, std::max<BigInt>(a.x + a.width, b.x + b.width) - x,
          std::max<BigInt>(a.y + a.height, b.y + b.height) - y};
}

BigRect default_region(const Census& census, const Grid& grid) {
  BigRect region = census.bounds.value_or(BigRect{-8, -8, 16, 16});
  const BigInt margin = std::max(region.width, region.height) / 32 + 2;
  const auto widen = [&margin](BigInt& start, BigInt& length, std::int64_t grid_side) {
    BigInt end = start + length + margin;
    start -= margin;
    if (grid_side != 0) {
      start = std::max(start, BigInt(-(grid_side / 2)));
      end = std::min(end, BigInt(grid_side - grid_side / 2));
    }
    length = end - start;
  };
  widen(region.x, region.width, grid.width);
  widen(region.y, region.height, grid.height);
  return region;
}

Palette Picture::palette(const Theme& theme) const { return rule_palette(theme, rule); }

Picture develop(const Framing& framing, std::span<const Shade> samples, const Rule& rule) {
  const auto& [view, side, size] = framing;
  const auto pitch = static_cast<std::ptrdiff_t>(size.width);
  Picture picture{size, std::vector<Tone>(pitch * size.height), rule};
  const std::vector<Tone> curve = rule_tone_curve(view.level, rule.shape().states);
  const int filled = side >= kGapFromPixels ? side - 1 : side;
  const int left = (size.width - view.width * side) / 2;
  const int top = (size.height - view.height * side) / 2;
  auto sample = samples.begin();
  for (int y = 0; y < view.height; ++y) {
    const auto row = picture.tones.begin() + (top + y * side) * pitch;
    for (std::ptrdiff_t x = 0; x < view.width; ++x) std::fill_n(row + left + x * side, filled, curve[*sample++]);
    for (int copy = 1; copy < filled; ++copy) std::copy_n(row, pitch, row + copy * pitch);
  }
  return picture;
}

Picture take_picture(const Backend& board, const Framing& framing) {
  std::vector<Shade> samples(static_cast<std::size_t>(framing.view.width) * framing.view.height);
  board.paint(framing.view, samples);
  return develop(framing, samples, board.rule());
}

}  // namespace wl

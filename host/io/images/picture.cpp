#include "host/io/images/picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/error.hpp"
#include "host/io/images/state_colours.hpp"

namespace wl {
namespace {

constexpr int kDefaultCellPixels = 16;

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

/// With no edges. `line` is the pixels to leave for the last grid line.
Framing fitted_framing(const BigRect& region, std::optional<PictureSize> size, int line) {
  PictureSize room = size.value_or(kDefaultPictureLimit);
  room = {std::max(room.width - line, 1), std::max(room.height - line, 1)};
  const int level =
      std::max(level_to_fit(region.x, region.width, room.width), level_to_fit(region.y, region.height, room.height));
  const auto samples = [level](const BigInt& start, const BigInt& length, int most) {
    return std::min(static_cast<int>(squares_met(start, length, level).get_si()), most);
  };
  const View view{region.x >> level, region.y >> level, level, samples(region.x, region.width, room.width),
                  samples(region.y, region.height, room.height)};
  int cell_pixels = level == 0 ? std::min(room.width / view.width, room.height / view.height) : 1;
  if (!size) cell_pixels = std::min(cell_pixels, kDefaultCellPixels);
  return {view, cell_pixels,
          size.value_or(PictureSize{view.width * cell_pixels + line, view.height * cell_pixels + line})};
}

/// Cells at level 0 have only the last tone of each state, which leaves one free. With 256 states there is none, and
/// the last two share a colour.
void draw_grid_lines(Picture& picture, const Framing& framing) {
  constexpr Tone kLast = 255;
  const Tone tone = tone_of_state(1, picture.rule.shape().states) > 1 ? 1 : kLast;
  std::ranges::replace(picture.tones, tone, kLast - 1);
  picture.line_tone = tone;
  const auto [left, top] = framing.first_pixel();
  const int side = framing.cell_pixels;
  const int width = framing.view.width * side;
  for (int y = 0; y <= framing.view.height * side; ++y) {
    const auto row = picture.tones.begin() + (std::ptrdiff_t{top} - 1 + y) * picture.size.width + left - 1;
    for (int x = 0; x <= width; x += y % side == 0 ? 1 : side) row[x] = tone;
  }
}

}  // namespace

Rgb grid_line_colour(const Theme& theme) {
  return mix_colours(theme.background, theme.ramp.back(), theme.dark ? 0.18 : 0.27);
}

std::pair<int, int> Framing::first_pixel() const {
  const int line = edges == CellEdges::Lines ? 1 : 0;
  return {(size.width - view.width * cell_pixels + line) / 2, (size.height - view.height * cell_pixels + line) / 2};
}

Framing frame_region(const BigRect& region, std::optional<PictureSize> size, CellEdges edges) {
  check_picture(region, size.value_or(kDefaultPictureLimit));
  const bool lines = edges == CellEdges::Lines;
  Framing framing = fitted_framing(region, size, lines ? 1 : 0);
  if (framing.cell_pixels < (lines ? kGridLinesFromPixels : kGapsFromPixels)) return fitted_framing(region, size, 0);
  framing.edges = edges;
  return framing;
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

Palette Picture::palette(const Theme& theme) const {
  Palette colours = rule_palette(theme, rule);
  if (line_tone) colours[*line_tone] = grid_line_colour(theme);
  return colours;
}

Picture develop(const Framing& framing, std::span<const Shade> samples, const Rule& rule) {
  const auto& [view, side, size, edges] = framing;
  const auto pitch = static_cast<std::ptrdiff_t>(size.width);
  Picture picture{size, std::vector<Tone>(pitch * size.height), rule};
  const std::vector<Tone> curve = rule_tone_curve(view.level, rule.shape().states);
  const int filled = edges == CellEdges::None ? side : side - 1;
  const auto [left, top] = framing.first_pixel();
  auto sample = samples.begin();
  for (int y = 0; y < view.height; ++y) {
    const auto row = picture.tones.begin() + (top + y * side) * pitch;
    for (std::ptrdiff_t x = 0; x < view.width; ++x) std::fill_n(row + left + x * side, filled, curve[*sample++]);
    for (int copy = 1; copy < filled; ++copy) std::copy_n(row, pitch, row + copy * pitch);
  }
  if (edges == CellEdges::Lines) draw_grid_lines(picture, framing);
  return picture;
}

Picture take_picture(const Backend& board, const Framing& framing) {
  std::vector<Shade> samples(static_cast<std::size_t>(framing.view.width) * framing.view.height);
  board.paint(framing.view, samples);
  return develop(framing, samples, board.rule());
}

}  // namespace wl

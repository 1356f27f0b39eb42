// Pictures of a board without a window: choose a Framing, paint a Picture, and write it as PNG or SVG, or as a frame.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "host/io/images/theme.hpp"
#include "host/model/backend/backend.hpp"

namespace wl {

/// The most pixels on a side of a picture.
inline constexpr int kMaxPictureSide = 16384;

struct PictureSize {
  int width = 0;
  int height = 0;
};

/// How large a picture may be unless it is given a size.
inline constexpr PictureSize kDefaultPictureLimit{1920, 1080};

/// What parts the cells of a picture: nothing, a pixel of background, or grid lines, which also go around the outside.
enum class CellEdges : std::uint8_t { None, Gaps, Lines };

/// The fewest pixels a cell at which there is room for each.
inline constexpr int kGapsFromPixels = 6;
inline constexpr int kGridLinesFromPixels = 4;

Rgb grid_line_colour(const Theme& theme);

/// Which cells a picture shows, and how large.
struct Framing {
  View view;
  int cell_pixels = 1;  ///< The side of a sample in the picture. Above 1 only at level 0.
  PictureSize size;     ///< The samples lie in the middle of it, with background around them.
  CellEdges edges = CellEdges::None;

  /// The column and row of the first sample's top-left pixel.
  [[nodiscard]] std::pair<int, int> first_pixel() const;
};

/// Shows all of `region` as large as fits, at a whole number of pixels a cell or a power of two of cells a pixel.
/// The picture is exactly `size`; with none it is just as large as the region needs, within 1920 x 1080.
/// `edges` are left out where the cells are too small. Throws InputError for an empty region or size, and LimitError
/// past kMaxPictureSide.
Framing frame_region(const BigRect& region, std::optional<PictureSize> size = std::nullopt,
                     CellEdges edges = CellEdges::Gaps);

/// What a picture shows unless told otherwise: the live cells with a margin, within the grid.
BigRect default_region(const Census& census, const Grid& grid);

struct Picture {
  PictureSize size;
  std::vector<Tone> tones;        ///< Row by row from the top.
  Rule rule;                      ///< What the tones stand for; see state_colours.hpp.
  std::optional<Tone> line_tone;  ///< The tone that stands for grid lines instead.

  [[nodiscard]] Palette palette(const Theme& theme) const;
};

/// From the samples of `framing.view`, however they were painted.
Picture develop(const Framing& framing, std::span<const Shade> samples, const Rule& rule);

Picture take_picture(const Backend& board, const Framing& framing);

}  // namespace wl

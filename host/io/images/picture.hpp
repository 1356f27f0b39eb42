// Pictures of a board without a window: choose a Framing, paint a Picture, and write it as PNG or as a frame of a GIF.
#pragma once

#include <optional>
#include <span>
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

/// Which cells a picture shows, and how large.
struct Framing {
  View view;
  int cell_pixels = 1;  ///< The side of a sample in the picture. Above 1 only at level 0.
  PictureSize size;     ///< The samples lie in the middle of it, with background around them.
};

/// Shows all of `region` as large as fits, at a whole number of pixels a cell or a power of two of cells a pixel.
/// The picture is exactly `size`; with none it is just as large as the region needs, within 1920 x 1080.
/// Throws InputError for an empty region or size, and LimitError past kMaxPictureSide.
Framing frame_region(const BigRect& region, std::optional<PictureSize> size = std::nullopt);

BigRect box_around_both(const BigRect& a, const BigRect& b);

/// What a picture shows unless told otherwise: the live cells with a margin, within the grid.
BigRect default_region(const Census& census, const Grid& grid);

struct Picture {
  PictureSize size;
  std::vector<Tone> tones;  ///< Row by row from the top.
  Rule rule;                ///< What the tones stand for; see state_colours.hpp.

  [[nodiscard]] Palette palette(const Theme& theme) const;
};

/// From the samples of `framing.view`, however they were painted.
Picture develop(const Framing& framing, std::span<const Shade> samples, const Rule& rule);

Picture take_picture(const Backend& board, const Framing& framing);

}  // namespace wl

// Small pictures of patterns, for lists and palettes. They need no board, so any thread can make one.
#pragma once

#include <stop_token>
#include <vector>

#include "host/io/images/picture.hpp"

namespace wl {

/// The whole of a pattern, in no theme and at no size yet. A plain value.
struct Thumbnail {
  Rule rule;
  Census census;
  PictureSize size;            ///< In samples. 0x0 if nothing lives.
  int level = 0;               ///< A sample is a square of side 2^level.
  std::vector<Shade> samples;  ///< Row by row from the top, as `Backend::paint` gives them.
};

/// At most `most_side` samples each way, which is 2 or more. A quadtree is never expanded. Throws Interrupted once a
/// stop is requested.
Thumbnail make_thumbnail(const CellSource& cells, const Rule& rule, int most_side = 128,
                         const std::stop_token& stop = {});

/// The pattern as large as fits in the middle of `size` pixels, with at most `most_cell_pixels` to a cell.
Picture develop_thumbnail(const Thumbnail& thumbnail, PictureSize size, int most_cell_pixels);

}  // namespace wl

// Dead cells around a copy. RLE keeps them as Golly's copies do: in the header's size, and before the first live cell.
#pragma once

#include <string>
#include <string_view>

#include "host/model/pattern/pattern.hpp"

namespace wl {

/// `pattern` as RLE whose header gives `box`, which holds all of its cells.
std::string rle_with_margins(const Pattern& pattern, const Rect& box);

/// The box that the RLE header in `text` gives, if there is one and it holds `live`; otherwise `live`. That is the
/// bounding box of the cells that were read from `text`, which put them on `grid`.
Rect box_with_margins(std::string_view text, const Grid& grid, const Rect& live);

}  // namespace wl

#pragma once

#include <string>
#include <string_view>

#include "host/io/images/picture.hpp"

namespace wl {

/// An SVG file that looks as the PNG of the same framing does. Cells are shapes, and stay sharp at any size; the shades
/// of a zoomed-out picture are an embedded PNG. `samples` has one pixel for each sample of the framing's view. `title`
/// and `description` may be any bytes.
std::string encode_svg(const Picture& samples, const Framing& framing, const Theme& theme, std::string_view title,
                       std::string_view description);

}  // namespace wl

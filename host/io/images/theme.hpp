// The colours of a board, defined once for the viewer's shader and for pictures in files.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/common/shade.hpp"

namespace wl {

struct Rgb {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;

  static constexpr Rgb hex(std::uint32_t value) {
    return {static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
            static_cast<std::uint8_t>(value)};
  }

  friend bool operator==(const Rgb&, const Rgb&) = default;
};

/// A place in a palette: 0 is empty space, 1 the sparsest life and 255 a live cell, or a square full of them.
using Tone = std::uint8_t;
using Palette = std::array<Rgb, 256>;

/// As in "#0b0e17".
std::string colour_text(Rgb colour);

/// `share` of the way from one colour to the other.
Rgb mix_colours(Rgb from, Rgb to, double share);

struct Theme {
  std::string_view name;
  bool dark = true;
  Rgb background;
  std::array<Rgb, 5> ramp;  ///< Evenly spaced from tone 1 to tone 255.
  Rgb trail;                ///< Where life has just been.
  Rgb paste;                ///< Cells that are about to be put on the board.
  Rgb ghost;                ///< What the board would come to with them.
  std::array<Rgb, 3> heat;  ///< From the least activity to the most.
  Rgb outside;              ///< Beyond the edge of a bounded grid.
  Rgb accent;               ///< Selections, buttons and graphs.
  bool plain = false;       ///< For print: states are greys, and a picture has no gaps between its cells.

  [[nodiscard]] Palette palette() const;
};

/// "dark", "light", "colour-blind" and "plain". The first is the default.
std::span<const Theme> themes();

/// Throws InputError, which lists the names.
const Theme& find_theme(std::string_view name);

/// The tone of each of the 65536 shades, for squares of side 2^level.
std::vector<Tone> tone_curve(int level);

}  // namespace wl

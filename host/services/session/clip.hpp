// Cells that are off the board: copied, being turned, or waiting to be pasted.
#pragma once

#include <cstdint>
#include <vector>

#include "host/io/images/picture.hpp"
#include "host/model/pattern/cells.hpp"

namespace wl {

enum class Turn : std::uint8_t { Clockwise, Anticlockwise, FlipLeftRight, FlipTopBottom };

void for_each_block(const CellSource& source, const Rect& region, const std::function<void(const Block&)>& visit);

/// Where `region` lies after it is turned about its middle.
Rect turned_region(const Rect& region, Turn turn);

struct Clip {
  Cells cells;  ///< Within (0, 0) to (width, height).
  std::int64_t width = 0;
  std::int64_t height = 0;

  /// The cells of `region`. Throws LimitError where they would take more than `max_bytes`.
  static Clip cut_from(const CellSource& source, const Rect& region, std::uint64_t max_bytes);

  [[nodiscard]] Clip turned(Turn turn) const;
  /// The place of the clip when its middle is at `cell`, or as near as leaves no more of it outside `room` than must
  /// be.
  [[nodiscard]] Rect centred_on(Point cell, const Rect& room) const;

  friend bool operator==(const Clip&, const Clip&) = default;
};

/// A clip, and where its corner is on the board.
struct PlacedClip {
  Clip clip;
  Point corner;

  [[nodiscard]] Rect box() const { return Rect::at(corner, clip.width, clip.height); }
};

/// A picture of a clip in which a pixel stands for 2^level x 2^level cells.
struct Silhouette {
  PictureSize size;
  std::vector<State> states;  ///< For each pixel, row by row, the lowest of its cells' states but 0.
  int level = 0;
};

Silhouette silhouette_of(const Clip& clip, int most_pixels);

}  // namespace wl

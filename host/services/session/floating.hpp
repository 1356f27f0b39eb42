// Cells that are shown over the board before they are put on it.
#pragma once

#include <memory>
#include <string>

#include "host/io/formats/warn.hpp"
#include "host/services/session/document.hpp"

namespace wl {

/// A paste that follows the pointer, or a selection that is being dragged.
struct Floating {
  Clip clip;
  Silhouette silhouette;
  Rule rule;        ///< Whose states the clip holds.
  Point offset;     ///< Of a paste's middle from the pointer. A spaceship that is stepped keeps to its lane.
  Rect vacated;     ///< Where a selection came from.
  Cells uncovered;  ///< What it leaves there.
};

/// Where floating cells would go now, and how.
struct PlacedFloating {
  std::shared_ptr<const Floating> cells;
  Rect place;
  PasteMode mode = PasteMode::Or;

  friend bool operator==(const PlacedFloating&, const PlacedFloating&) = default;
};

std::shared_ptr<Floating> make_floating(Clip clip, const Rule& rule, Point offset = {});

/// The box of the live cells. Throws an Error, which says `whose` they are, if there are none or they are too far out.
Rect editable_bounds(const CellSource& cells, std::string_view whose);

/// The pattern that `text` holds in any format, with any margins. An empty board takes on its rule and its grid.
std::shared_ptr<Floating> read_floating(Document& document, const std::string& text, const std::string& source,
                                        const Warn& warn);

}  // namespace wl

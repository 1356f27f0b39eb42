// What a board would come to with a paste on it, worked out on a board of its own.
//
//     +---------------------------+     A change travels at most `range` cells in a generation, so in g generations
//     |  read                     |     it goes a halo of g x range. The paste can change nothing outside the exact
//     |    +-----------------+    |     region, and nothing outside what is read can change a cell within it.
//     |    |  exact          |    |
//     |    |    +-------+    |    |     Where the edges of a grid are joined and what is read meets one, a halo along
//     |halo|halo| paste |    |    |     all the edges is read too. A small board is read whole, and is exact
//     |    |    +-------+    |    |     everywhere.
//     |    +-----------------+    |
//     +---------------------------+
#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "host/model/backend/backend.hpp"
#include "host/services/session/paste_mode.hpp"

namespace wl {

/// An edit that has not been made: cells that are being dragged leave their place, and then cells are pasted.
struct TrialPaste {
  Rect vacated;
  Cells uncovered;  ///< What is left in `vacated`.
  Cells cells;      ///< Within `box`, in the states of the board's rule.
  Rect box;
  PasteMode mode = PasteMode::Or;
};

/// The bounds on a forecast's work. They count cells and not time, so that every machine shows the same.
struct ForecastLimits {
  std::size_t whole_blocks = 256;  ///< A board of no more blocks than this is read whole.
  std::size_t most_blocks = 8192;
  double most_updates = 2e10;  ///< Under two states and range 1. Other rules are slower, and get a 32nd.
};

struct Forecast {
  std::shared_ptr<const Backend> board;  ///< Empty outside `exact`.
  std::optional<Rect> exact;             ///< Absent if it is exact everywhere.
  int generations = 0;                   ///< Fewer than were asked for, if those were too much work.
};

/// Holds `board` only while it reads the cells. Throws Interrupted, and LimitError if even one generation is too much.
Forecast forecast(const Backend& board, const TrialPaste& paste, int generations, const std::stop_token& stop,
                  const ForecastLimits& limits = {});

}  // namespace wl

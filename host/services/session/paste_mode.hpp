// How pasted cells combine with those under them. The four ways are Golly's.
#pragma once

#include <cstdint>
#include <string_view>

#include "host/model/pattern/cells.hpp"
#include "host/model/pattern/stoppable_cells.hpp"

namespace wl {

enum class PasteMode : std::uint8_t {
  Or,    ///< Live cells replace those under them.
  Xor,   ///< States combine bit by bit. A cell stays as it is where that would give a state that the rule lacks.
  And,   ///< Within the paste's box, a cell dies unless the paste has the same state there.
  Copy,  ///< The whole box is replaced, dead cells too.
};

inline constexpr std::array kPasteModes{PasteMode::Or, PasteMode::Xor, PasteMode::And, PasteMode::Copy};

std::string_view name_of(PasteMode mode);

/// A paste as edits of a board, which are made in this order.
struct PasteEdit {
  Rect cleared;
  Cells added;
  Cells flipped;

  /// `board` is a Backend or a Timeline. Throws Interrupted, part way.
  template <class Board>
  void apply_to(Board& board, const std::stop_token& stop) const {
    if (!cleared.empty()) board.clear(cleared);
    if (added.block_count() != 0) board.load(StoppableCells(added, stop));
    StoppableCells(flipped, stop).read(Rect::everything(), [&board](std::span<const Block> blocks) {
      board.write(blocks, Blend::Toggle);
    });
  }
};

/// What it takes to paste `cells`, which lie within `box`, on `board`, whose rule has this many `states`.
PasteEdit paste_edit(const CellSource& board, Cells cells, const Rect& box, PasteMode mode, int states);

}  // namespace wl

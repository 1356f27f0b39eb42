#include "host/services/session/paste_mode.hpp"

#include <bit>

namespace wl {
namespace {

/// Those of 64 cells whose state is `limit` or more. `limit` is below 256.
std::uint64_t bits_from_state(const WordPlanes& planes, int limit) {
  std::uint64_t reached = UINT64_MAX;  // Whether the bits so far, from the lowest, are at least those of `limit`.
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    reached = ((limit >> plane) & 1) != 0 ? reached & planes[plane] : reached | planes[plane];
  }
  return reached;
}

/// The cells of a paste that `choose` picks, out of those in the stacks where `board` has life within `box`. It is
/// given each row of 64 cells, as the bits in which the paste and the board differ.
Cells chosen_cells(const CellSource& board, const Cells& cells, const Rect& box,
                   const std::function<std::uint64_t(const WordPlanes&)>& choose) {
  Cells chosen;
  const auto compare = [&](Stack under, Stack over) {
    std::array<std::uint64_t, kBlockSide> mask{};
    for (int row = 0; row < kBlockSide; ++row) {
      WordPlanes differ{};
      for (const Stack stack : {under, over}) {
        for (const Block& block : stack) differ[block.plane] ^= block.rows[row];
      }
      mask[row] = choose(differ);
    }
    for (Block block : over) {
      for (int row = 0; row < kBlockSide; ++row) block.rows[row] &= mask[row];
      chosen.add(block);
    }
  };
  board.read(box, [&](std::span<const Block> blocks) {
    for_each_stack(blocks,
                   [&](Stack under) { cells.read(under[0].rect(), [&](Stack over) { compare(under, over); }); });
  });
  return chosen;
}

}  // namespace

std::string_view name_of(PasteMode mode) {
  constexpr std::array<std::string_view, kPasteModes.size()> kNames{"OR", "XOR", "AND", "Copy"};
  return kNames[static_cast<std::size_t>(mode)];
}

PasteEdit paste_edit(const CellSource& board, Cells cells, const Rect& box, PasteMode mode, int states) {
  if (mode == PasteMode::Or) return {.added = std::move(cells)};
  if (mode == PasteMode::Copy) return {.cleared = box, .added = std::move(cells)};
  if (mode == PasteMode::And) {
    const auto same = [](const WordPlanes& differ) { return bits_in_state(differ, 0); };
    return {.cleared = box, .added = chosen_cells(board, cells, box, same)};
  }
  if (!std::has_single_bit(static_cast<unsigned>(states))) {
    const auto lacking = [states](const WordPlanes& sum) { return bits_from_state(sum, states); };
    const Cells refused = chosen_cells(board, cells, box, lacking);
    refused.read(box, [&cells](std::span<const Block> blocks) {
      for (const Block& block : blocks) {
        Block& kept = cells.block_at(block.corner, block.plane);
        for (int row = 0; row < kBlockSide; ++row) kept.rows[row] ^= block.rows[row];
      }
    });
  }
  return {.flipped = std::move(cells)};
}

}  // namespace wl

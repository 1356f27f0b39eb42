// What .npy and PBM share: they spell out every cell of a rectangle, row by row. Both are streamed in pieces.
#pragma once

#include <functional>
#include <span>

#include "host/io/formats/pattern_builder.hpp"

namespace wl::formats {

/// Fills or takes the states of the next piece of an array. A piece is some whole rows, or part of one row that starts
/// at a multiple of 8.
using ArrayPieceReader = std::function<void(const Size&, std::span<State>)>;
using ArrayPieceWriter = std::function<void(const Size&, std::span<const State>)>;

/// The size that a file gives in digits. Throws LimitError.
Size array_size(std::string_view width, std::string_view height);

/// Draws an array of `size`, which `builder` has started at `corner`. If it is `transposed`, the file's rows are the
/// board's columns.
void read_array(PatternBuilder& builder, Point corner, const Size& size, bool transposed, const ArrayPieceReader& next);

/// What an array holds unless told otherwise: all of each bounded side of the grid, and else as far as cells live.
BigRect array_extent(const Grid& grid, const std::optional<BigRect>& bounds);

/// Throws LimitError if the cells of `extent` would make too large a file.
void check_array_size(const BigRect& extent, int bits_per_cell);

/// `extent` has passed `check_array_size`.
void write_array(const CellSource& cells, const BigRect& extent, const ArrayPieceWriter& next);

}  // namespace wl::formats

// Netpbm's bitmaps: P1 in digits and P4 in bits. A 1, which is shown black, is a live cell.
#pragma once

#include "host/io/formats/pattern_builder.hpp"
#include "host/io/formats/writers.hpp"

namespace wl::formats {

/// Goes by the whole header, since "P4" may as well be the title of an oscillator. Uses up no bytes. PGM and PPM
/// pass too, so that `read_pbm` can refuse them by name.
bool is_pbm(input::ByteSource& bytes);

/// `bytes` have passed `is_pbm`. Throws InputError and LimitError.
void read_pbm(input::ByteSource& bytes, PatternBuilder& builder);

/// Writes the cells of `extent` as P4, with the notes, rule, position and generation in comments.
void write_pbm(TextOut& out, const Pattern& pattern, BigRect extent);

}  // namespace wl::formats

// NumPy's .npy: a magic string, a version, a Python dictionary that describes the array, and its elements.
#pragma once

#include "host/io/formats/pattern_builder.hpp"
#include "host/io/formats/writers.hpp"

namespace wl::formats {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// Reads integers or booleans in two dimensions, as array[y, x]. Throws InputError and LimitError.
void read_npy(input::ByteSource& bytes, PatternBuilder& builder);

/// Writes the states of `extent` as uint8, byte for byte as numpy.save would.
void write_npy(TextOut& out, const Pattern& pattern, const BigRect& extent);

}  // namespace wl::formats

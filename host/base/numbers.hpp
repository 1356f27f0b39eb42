// Numbers as users write and read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "host/base/big_int.hpp"

namespace wl {

/// The largest count that `parse_count` reads is 2 to this power.
inline constexpr int kMaxCountBits = 4096;

/// Reads a whole number, 0 or more: "1000", "1,000", "1_000", "1e12", "2.5e6" or "2^100". Throws InputError, or
/// LimitError above 2^kMaxCountBits.
BigInt parse_count(std::string_view text);

struct Size {
  std::int64_t width = 0;
  std::int64_t height = 0;

  friend bool operator==(const Size&, const Size&) = default;
};

/// Reads "1920x1080", or "512" for a square. Each side is a count, 0 included. Throws InputError, or LimitError above
/// kMaxCoordinate.
Size parse_size(std::string_view text);

/// Of a positive number, which may be too large for a double.
double big_log2(const BigInt& value);

/// As in "-1,234,567".
std::string with_separators(const BigInt& value);

}  // namespace wl

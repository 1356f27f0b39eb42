// The objects of Life that patterns are commonly built from.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "host/model/pattern/cells.hpp"

namespace wl {

enum class PartKind : std::uint8_t { Own, StillLife, Oscillator, Ship, Eater, Reflector, Gun };

/// "Still lifes".
std::string_view plural_name(PartKind kind);

struct BuiltinPart {
  PartKind kind;
  std::string_view name;
  std::string_view description;
  std::string_view rle;  ///< With no header.
  int period = 1;
  /// For an eater or a reflector, a glider on its way in, and the top-left corner of that.
  std::string_view glider_rle;
  Point glider_corner;

  [[nodiscard]] Cells cells(bool with_glider) const;
};

/// Those of a kind are together.
std::span<const BuiltinPart> builtin_parts();

}  // namespace wl

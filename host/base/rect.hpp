// Positions on the board. x grows to the right and y downward.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "host/base/big_int.hpp"

namespace wl {

/// Cells with 64-bit coordinates lie within this distance of the origin, which leaves room to add and subtract.
inline constexpr std::int64_t kMaxCoordinate = std::int64_t{1} << 60;

constexpr std::int64_t floor_div(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

constexpr std::int64_t floor_mod(std::int64_t value, std::int64_t divisor) {
  return value - floor_div(value, divisor) * divisor;
}

struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;

  friend constexpr bool operator==(const Point&, const Point&) = default;
  /// Reading order: row by row, left to right.
  friend constexpr bool operator<(const Point& a, const Point& b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }
};

struct PointHash {
  constexpr std::size_t operator()(const Point& point) const noexcept {
    const std::uint64_t mixed = static_cast<std::uint64_t>(point.x) * 0x9E3779B97F4A7C15 +
                                static_cast<std::uint64_t>(point.y) * 0xD1B54A32D192ED03;
    return mixed ^ (mixed >> 32);
  }
};

/// The cells [left, right) x [top, bottom).
struct Rect {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t right = 0;
  std::int64_t bottom = 0;

  static constexpr Rect everything() { return {-kMaxCoordinate, -kMaxCoordinate, kMaxCoordinate, kMaxCoordinate}; }
  static constexpr Rect at(Point corner, std::int64_t width, std::int64_t height) {
    return {corner.x, corner.y, corner.x + width, corner.y + height};
  }
  /// Centred as Golly centres a bounded grid.
  static constexpr Rect centred(std::int64_t width, std::int64_t height) {
    return at({-(width / 2), -(height / 2)}, width, height);
  }

  [[nodiscard]] constexpr std::int64_t width() const { return right - left; }
  [[nodiscard]] constexpr std::int64_t height() const { return bottom - top; }
  [[nodiscard]] constexpr bool empty() const { return left >= right || top >= bottom; }
  [[nodiscard]] constexpr bool contains(Point p) const {
    return p.x >= left && p.x < right && p.y >= top && p.y < bottom;
  }
  [[nodiscard]] constexpr Rect grown(std::int64_t by) const { return {left - by, top - by, right + by, bottom + by}; }
  [[nodiscard]] constexpr Rect moved(std::int64_t dx, std::int64_t dy) const {
    return {left + dx, top + dy, right + dx, bottom + dy};
  }
  [[nodiscard]] constexpr Rect clipped(const Rect& to) const {
    return {std::max(left, to.left), std::max(top, to.top), std::min(right, to.right), std::min(bottom, to.bottom)};
  }
  /// The smallest rectangle that holds both.
  [[nodiscard]] constexpr Rect joined(const Rect& other) const {
    if (empty()) return other;
    if (other.empty()) return *this;
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }

  friend constexpr bool operator==(const Rect&, const Rect&) = default;
};

/// A rectangle anywhere, of any size.
struct BigRect {
  BigInt x;
  BigInt y;
  BigInt width;
  BigInt height;

  static BigRect from(const Rect& rect) { return {rect.left, rect.top, rect.width(), rect.height()}; }

  /// The same rectangle, if it lies within Rect::everything().
  [[nodiscard]] std::optional<Rect> narrow() const {
    if (x < -kMaxCoordinate || y < -kMaxCoordinate || x + width > kMaxCoordinate || y + height > kMaxCoordinate) {
      return std::nullopt;
    }
    return Rect::at({x.get_si(), y.get_si()}, width.get_si(), height.get_si());
  }

  friend bool operator==(const BigRect&, const BigRect&) = default;
};

inline BigRect box_around_both(const BigRect& a, const BigRect& b) {
  const BigInt x = std::min(a.x, b.x);
  const BigInt y = std::min(a.y, b.y);
  return {x, y, std::max<BigInt>(a.x + a.width, b.x + b.width) - x,
          std::max<BigInt>(a.y + a.height, b.y + b.height) - y};
}

/// The cells that lie in both, if any.
inline std::optional<BigRect> common_part(const BigRect& a, const BigRect& b) {
  const BigInt x = std::max(a.x, b.x);
  const BigInt y = std::max(a.y, b.y);
  BigRect part{x, y, std::min<BigInt>(a.x + a.width, b.x + b.width) - x,
               std::min<BigInt>(a.y + a.height, b.y + b.height) - y};
  if (part.width <= 0 || part.height <= 0) return std::nullopt;
  return part;
}

}  // namespace wl

// Walks over a tree of shared squares, for Quadtree and for HashLife's nodes alike. None recurses deeper than 64
// levels, and none but `for_each_band` expands the tree.
//
// A `Tree` has `Quad children(int level, NodeId node)`, and node 0 is the empty square of every level.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "host/base/error.hpp"
#include "host/base/rect.hpp"

namespace wl {

using NodeId = std::uint32_t;
/// NW, NE, SW, SE.
using Quad = std::array<NodeId, 4>;

inline constexpr int kBlockLevel = 6;
/// The highest level whose squares have fewer than 2^64 cells.
inline constexpr int kMaxCountedLevel = 31;

/// A node and the top-left cell of its square.
struct Square {
  NodeId node = 0;
  int level = 0;
  BigInt x;
  BigInt y;
};

/// One square of a row of squares.
struct BandEntry {
  std::int64_t x = 0;
  NodeId node = 0;
};

/// The sum of `count(level, node)` over the squares of level kMaxCountedLevel (or the root, if smaller).
template <class Tree, class Count>
BigInt sum_over_squares(const Tree& tree, const Square& root, Count count) {
  std::map<NodeId, BigInt> copies{{root.node, 1}};
  int level = root.level;
  for (; level > kMaxCountedLevel; --level) {
    std::map<NodeId, BigInt> below;
    for (const auto& [node, times] : copies) {
      for (const NodeId child : tree.children(level, node)) {
        if (child != 0) below[child] += times;
      }
    }
    copies = std::move(below);
  }
  BigInt sum;
  for (const auto& [node, times] : copies) sum += times * std::uint64_t{count(level, node)};
  return sum;
}

/// How far the live cells keep from one side of the root. `near` and `far` name the children that do and do not touch
/// that side, and `leaf_gap` gives the answer for a leaf.
template <class Tree, class LeafGap>
BigInt gap_to_side(const Tree& tree, const Square& root, std::array<int, 2> near, std::array<int, 2> far,
                   LeafGap leaf_gap) {
  BigInt gap;
  std::vector<NodeId> nearest{root.node};
  std::vector<NodeId> below;
  for (int level = root.level; level > Tree::kLeafLevel; --level) {
    const auto collect = [&](std::array<int, 2> half) {
      for (const NodeId node : nearest) {
        for (const int child : half) {
          if (const NodeId id = tree.children(level, node)[child]; id != 0) below.push_back(id);
        }
      }
    };
    below.clear();
    collect(near);
    if (below.empty()) {
      mpz_setbit(gap.get_mpz_t(), level - 1);
      collect(far);
    }
    std::sort(below.begin(), below.end());
    nearest.assign(below.begin(), std::unique(below.begin(), below.end()));
  }
  std::int64_t least = std::int64_t{1} << Tree::kLeafLevel;
  for (const NodeId leaf : nearest) least = std::min(least, leaf_gap(leaf));
  return gap + least;
}

/// The bounding box of the live cells. The tree also needs `kLeafLevel` and `Rect leaf_bounds(NodeId)`.
template <class Tree>
std::optional<BigRect> tree_bounds(const Tree& tree, const Square& root) {
  if (root.node == 0) return std::nullopt;
  constexpr std::int64_t kSide = std::int64_t{1} << Tree::kLeafLevel;
  const auto box = [&](NodeId leaf) { return tree.leaf_bounds(leaf); };
  const BigInt left = gap_to_side(tree, root, {0, 2}, {1, 3}, [&](NodeId leaf) { return box(leaf).left; });
  const BigInt top = gap_to_side(tree, root, {0, 1}, {2, 3}, [&](NodeId leaf) { return box(leaf).top; });
  const BigInt right = gap_to_side(tree, root, {1, 3}, {0, 2}, [&](NodeId leaf) { return kSide - box(leaf).right; });
  const BigInt bottom = gap_to_side(tree, root, {2, 3}, {0, 1}, [&](NodeId leaf) { return kSide - box(leaf).bottom; });
  const BigInt side = BigInt(1) << root.level;
  return BigRect{root.x + left, root.y + top, side - left - right, side - top - bottom};
}

/// The squares of `level` (or the root, if smaller) that hold life and meet `region`. Meant for a few of them.
template <class Tree>
std::vector<Square> squares_meeting(const Tree& tree, const Square& root, int level, const BigRect& region) {
  std::vector<Square> squares;
  const BigInt right = region.x + region.width;
  const BigInt bottom = region.y + region.height;
  const auto offer = [&](Square square, const BigInt& side) {
    if (square.x < right && square.y < bottom && square.x + side > region.x && square.y + side > region.y) {
      squares.push_back(std::move(square));
    }
  };
  if (root.node != 0) offer(root, BigInt(1) << root.level);
  for (int at = root.level; at > level && !squares.empty(); --at) {
    const BigInt half = BigInt(1) << (at - 1);
    for (const Square& square : std::exchange(squares, {})) {
      const Quad children = tree.children(at, square.node);
      for (int i = 0; i < 4; ++i) {
        if (children[i] != 0) offer({children[i], at - 1, square.x + half * (i & 1), square.y + half * (i >> 1)}, half);
      }
    }
  }
  return squares;
}

/// At least how many blocks lie in the top row of life of `band`, within `region`. Equal squares are counted together,
/// so a row that is too long to list takes no memory.
template <class Tree>
std::uint64_t top_row_length(const Tree& tree, int level, std::int64_t y, const std::vector<BandEntry>& band,
                             const Rect& region) {
  std::map<NodeId, std::uint64_t> copies;
  for (const BandEntry& entry : band) {
    if (entry.x >= region.left && entry.x + (std::int64_t{1} << level) <= region.right) ++copies[entry.node];
  }
  for (; level > kBlockLevel; --level) {
    const std::int64_t half = std::int64_t{1} << (level - 1);
    std::map<NodeId, std::uint64_t> below;
    const auto collect = [&](int row) {
      for (const auto& [node, times] : copies) {
        for (int column = 0; column < 2; ++column) {
          if (const NodeId child = tree.children(level, node)[2 * row + column]; child != 0) below[child] += times;
        }
      }
    };
    if (y + half > region.top) collect(0);
    if (below.empty() && y + half < region.bottom) {
      collect(1);
      y += half;
    }
    copies = std::move(below);
  }
  std::uint64_t length = 0;
  for (const auto& [node, times] : copies) length += times;
  return length;
}

template <class Tree, class Visit>
void split_band(const Tree& tree, int level, std::int64_t y, const std::vector<BandEntry>& band, const Rect& region,
                Visit& visit) {
  constexpr std::size_t kMaxBand = std::size_t{1} << 26;
  constexpr std::size_t kLongBand = std::size_t{1} << 16;
  if (level <= kBlockLevel) return visit(level, y, std::span<const BandEntry>(band));
  // A band that is just within the limit splits into twice as many blocks.
  if (band.size() > kMaxBand ||
      (band.size() > kLongBand && top_row_length(tree, level, y, band, region) > 2 * kMaxBand)) {
    throw LimitError("the pattern has too many cells to expand; keep it as a macrocell (.mc) file");
  }
  const std::int64_t half = std::int64_t{1} << (level - 1);
  std::vector<BandEntry> part;
  for (int row = 0; row < 2; ++row) {
    const std::int64_t top = y + row * half;
    if (top >= region.bottom || top + half <= region.top) continue;
    part.clear();
    for (const BandEntry& entry : band) {
      for (int column = 0; column < 2; ++column) {
        const NodeId child = tree.children(level, entry.node)[2 * row + column];
        const std::int64_t left = entry.x + column * half;
        if (child != 0 && left < region.right && left + half > region.left) part.push_back({left, child});
      }
    }
    if (!part.empty()) split_band(tree, level - 1, top, part, region, visit);
  }
}

/// Calls `visit(level, y, entries)` for each row of the block-sized squares that hold life and meet `region`, from the
/// top down. The level is less than kBlockLevel only if the root's is.
template <class Tree, class Visit>
void for_each_band(const Tree& tree, const Square& root, const Rect& region, Visit visit) {
  constexpr int kNarrowLevel = 60;
  const Rect within = region.clipped(Rect::everything());
  if (within.empty()) return;
  std::map<Point, NodeId> narrow;
  for (const Square& square : squares_meeting(tree, root, kNarrowLevel, BigRect::from(within))) {
    narrow[{square.x.get_si(), square.y.get_si()}] = square.node;
  }
  std::map<std::int64_t, std::vector<BandEntry>> bands;
  for (const auto& [corner, node] : narrow) bands[corner.y].push_back({corner.x, node});
  for (const auto& [y, band] : bands) split_band(tree, std::min(root.level, kNarrowLevel), y, band, within, visit);
}

}  // namespace wl

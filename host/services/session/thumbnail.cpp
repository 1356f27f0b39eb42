#include "host/services/session/thumbnail.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/io/images/state_colours.hpp"
#include "host/model/pattern/quadtree.hpp"
#include "host/model/pattern/stoppable_cells.hpp"

namespace wl {
namespace {

/// What a square of cells holds.
struct SquareFill {
  double density = 0;
  State lowest = 0;  ///< 0 only if the square is empty. A density can be too small for a double.

  void add(const SquareFill& part, double share) {
    density += part.density * share;
    lowest = lowest_state(lowest, part.lowest);
  }
};

struct FillGrid {
  explicit FillGrid(PictureSize squares) : size(squares), fills(static_cast<std::size_t>(size.width) * size.height) {}
  SquareFill& at(std::int64_t x, std::int64_t y) { return fills.at(y * size.width + x); }

  PictureSize size;
  std::vector<SquareFill> fills;
};

/// The squares are counted from the corner of `box`, which holds all the cells.
void fill_from_blocks(FillGrid& grid, const CellSource& cells, const Rect& box, int level) {
  const double share = std::ldexp(1, -2 * level);
  const auto add_stack = [&](Stack stack) {
    const Block live = live_cells(stack);
    const bool plain = stack.size() == 1 && stack[0].plane == 0;
    for (int y = 0; y < kBlockSide; ++y) {
      for (std::uint64_t bits = live.rows[y]; bits != 0; bits &= bits - 1) {
        const int x = std::countr_zero(bits);
        grid.at((live.corner.x + x - box.left) >> level, (live.corner.y + y - box.top) >> level)
            .add({1, plain ? State{1} : state_at(stack, x, y)}, share);
      }
    }
  };
  cells.read(box, [&](std::span<const Block> blocks) { for_each_stack(blocks, add_stack); });
}

std::vector<SquareFill> fills_of_nodes(const Quadtree& tree) {
  std::vector<SquareFill> fills(tree.nodes.size());
  for (std::size_t id = 1; id < fills.size(); ++id) {
    const Quadtree::Node& node = tree.nodes[id];
    if (node.level > Quadtree::kLeafLevel) {
      for (const Quadtree::NodeId child : node.children) fills[id].add(fills[child], 0.25);
      continue;
    }
    const Quadtree::LeafPlanes planes = tree.planes_of(node);
    for (std::uint64_t bits = node.leaf; bits != 0; bits &= bits - 1) {
      fills[id].add({1, state_of_bit(planes, std::countr_zero(bits))}, 1.0 / 64);
    }
  }
  return fills;
}

/// The squares are the nodes of `level`, counted from the one that holds the cell (`left`, `top`) of the root.
void fill_from_tree(FillGrid& grid, const Quadtree& tree, const BigInt& left, const BigInt& top, int level) {
  struct Placed {
    Quadtree::NodeId id;
    int x;
    int y;
  };
  std::vector<Placed> nodes{{tree.root, 0, 0}};
  for (int below = tree.nodes[tree.root].level - 1; below >= level; --below) {
    const int skipped_x = mpz_tstbit(left.get_mpz_t(), below);
    const int skipped_y = mpz_tstbit(top.get_mpz_t(), below);
    std::vector<Placed> children;
    for (const Placed& parent : nodes) {
      for (int quarter = 0; quarter < 4; ++quarter) {
        const Quadtree::NodeId child = tree.nodes[parent.id].children[quarter];
        if (child == 0) continue;
        children.push_back({child, 2 * parent.x + quarter % 2 - skipped_x, 2 * parent.y + quarter / 2 - skipped_y});
      }
    }
    nodes = std::move(children);
  }
  const std::vector<SquareFill> fills = fills_of_nodes(tree);
  for (const Placed& node : nodes) grid.at(node.x, node.y) = fills[node.id];
}

/// Each of the result's squares joins `factor` x `factor` samples.
FillGrid pooled_samples(const Thumbnail& thumbnail, int factor) {
  const bool states = thumbnail.rule.shape().states > 2;
  FillGrid grid({(thumbnail.size.width + factor - 1) / factor, (thumbnail.size.height + factor - 1) / factor});
  auto sample = thumbnail.samples.begin();
  for (int y = 0; y < thumbnail.size.height; ++y) {
    for (int x = 0; x < thumbnail.size.width; ++x) {
      const Shade shade = *sample++;
      if (shade == 0) continue;
      const double density = static_cast<double>(states ? share_of_shade(shade) : shade) / kFullShade;
      grid.at(x / factor, y / factor).add({density, states ? state_of_shade(shade) : State{1}}, 1);
    }
  }
  return grid;
}

}  // namespace

Thumbnail make_thumbnail(const CellSource& cells, const Rule& rule, int most_side, const std::stop_token& stop) {
  Thumbnail thumbnail{.rule = rule, .census = cells.census()};
  if (!thumbnail.census.bounds) return thumbnail;
  const BigRect& box = *thumbnail.census.bounds;
  const std::shared_ptr<const Quadtree> tree = cells.tree();
  const bool by_nodes = tree && std::max(box.width, box.height) > (most_side << Quadtree::kLeafLevel);
  const BigInt left = by_nodes ? BigInt(box.x - tree->x) : BigInt(0);
  const BigInt top = by_nodes ? BigInt(box.y - tree->y) : BigInt(0);
  int& level = thumbnail.level;
  const auto squares = [&level](const BigInt& start, const BigInt& length) -> BigInt {
    return BigInt((start + length - 1) >> level) - BigInt(start >> level) + 1;
  };
  while (std::max(squares(left, box.width), squares(top, box.height)) > most_side) ++level;
  thumbnail.size = {static_cast<int>(squares(left, box.width).get_si()),
                    static_cast<int>(squares(top, box.height).get_si())};

  FillGrid grid(thumbnail.size);
  if (by_nodes) {
    fill_from_tree(grid, *tree, left, top, level);
  } else if (const std::optional<Rect> near = box.narrow()) {
    fill_from_blocks(grid, StoppableCells(cells, stop), *near, level);
  } else if (tree) {
    Quadtree moved = *tree;
    moved.x -= box.x;
    moved.y -= box.y;
    fill_from_blocks(grid, moved, {0, 0, box.width.get_si(), box.height.get_si()}, level);
  }
  thumbnail.samples.reserve(grid.fills.size());
  for (const SquareFill& fill : grid.fills) {
    const auto share = static_cast<Shade>(fill.lowest == 0 ? 0 : std::max(std::ceil(fill.density * kFullShade), 1.0));
    thumbnail.samples.push_back(rule.shape().states > 2 ? state_shade(share, fill.lowest) : share);
  }
  return thumbnail;
}

Picture develop_thumbnail(const Thumbnail& thumbnail, PictureSize size, int most_cell_pixels) {
  constexpr int kGapFrom = 4;
  const auto pitch = static_cast<std::ptrdiff_t>(size.width);
  Picture picture{size, std::vector<Tone>(pitch * size.height), thumbnail.rule};
  if (thumbnail.samples.empty() || picture.tones.empty()) return picture;
  FillGrid grid = pooled_samples(thumbnail, std::max((thumbnail.size.width + size.width - 1) / size.width,
                                                     (thumbnail.size.height + size.height - 1) / size.height));
  const int side = std::min({size.width / grid.size.width, size.height / grid.size.height, most_cell_pixels});
  const int filled = thumbnail.level == 0 && side >= kGapFrom ? side - 1 : side;
  const int left = (size.width - grid.size.width * side + side - filled) / 2;
  const int top = (size.height - grid.size.height * side + side - filled) / 2;

  // So small a picture needs its faintest life bright, so it keeps to the upper part of each state's tones.
  const double densest = std::ranges::max(grid.fills, {}, &SquareFill::density).density;
  const int states = thumbnail.rule.shape().states;
  const int tones = tone_of_state(1, states);
  for (int y = 0; y < grid.size.height; ++y) {
    for (int x = 0; x < grid.size.width; ++x) {
      const SquareFill& fill = grid.at(x, y);
      if (fill.lowest == 0) continue;
      const auto dimming = static_cast<int>(0.7 * (1 - std::sqrt(fill.density / densest)) * tones);
      const auto tone = static_cast<Tone>(tone_of_state(fill.lowest, states) - dimming);
      const auto corner = picture.tones.begin() + (top + y * side) * pitch + (left + x * side);
      for (int row = 0; row < filled; ++row) std::fill_n(corner + row * pitch, filled, tone);
    }
  }
  return picture;
}

}  // namespace wl

#include "host/model/pattern/quadtree.hpp"

#include <gtest/gtest.h>

#include <random>

#include "host/base/error.hpp"
#include "host/model/pattern/tree_walk.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

Quadtree full_quadtree(int level) {
  Quadtree tree;
  tree.nodes.push_back({.level = Quadtree::kLeafLevel, .leaf = ~std::uint64_t{0}});
  for (tree.root = 1; tree.nodes.back().level < level; ++tree.root) {
    tree.nodes.push_back({tree.nodes.back().level + 1, {tree.root, tree.root, tree.root, tree.root}});
  }
  return tree;
}

TEST(Quadtree, HoldsTheSameCellsWhereverItsRootIs) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    const auto anywhere = [&] { return static_cast<std::int64_t>(random()) >> (5 + random() % 58); };
    const auto side = [&] { return static_cast<std::int64_t>(1 + random() % (round % 2 == 0 ? 150 : 6)); };
    const Rect area = Rect::at({anywhere(), anywhere()}, side(), side());
    const Cells cells = reference_soup(area, soup_recipe(round, 0.3));
    Quadtree tree = Quadtree::centred(cells, round % 3 == 0 ? 1 : 0);
    ASSERT_EQ(Cells(tree), cells);

    const Point by{anywhere(), anywhere()};
    tree.x += by.x;
    tree.y += by.y;
    const Cells moved = cells.moved(by.x, by.y);
    const Rect part = area.moved(by.x + 3, by.y - 2).grown(-1);
    ASSERT_EQ(tree.census(), moved.census());
    ASSERT_EQ(Cells(tree), moved);
    ASSERT_EQ(Cells(tree, part), Cells(moved, part));
    ASSERT_EQ(Cells(Quadtree::centred(tree, 1)), moved);
  }
}

/// Every square is full. It counts how often it is looked into.
struct CountingFullTree {
  [[nodiscard]] Quad children(int /*level*/, NodeId node) const {
    ++*looks;
    return {node, node, node, node};
  }

  std::size_t* looks;
};

TEST(TreeWalk, ARowThatIsTooLongIsRefusedBeforeItIsListed) {
  std::size_t looks = 0;
  std::size_t listed = 0;
  const auto walk = [&](std::int64_t width) {
    for_each_band(CountingFullTree{&looks}, {1, 50, 0, 0}, Rect::at({5, 1000}, width, 1),
                  [&](int /*level*/, std::int64_t /*y*/, std::span<const BandEntry> band) { listed += band.size(); });
  };
  EXPECT_THROW(walk(std::int64_t{1} << 40), LimitError);
  EXPECT_LT(looks, 1'000'000);
  walk(1 << 24);
  EXPECT_EQ(listed, (1 << 18) + 1);
}

TEST(Quadtree, ReadsBlocksInOrderAndNoneTwice) {
  Quadtree tree = Quadtree::centred(reference_soup(Rect::centred(300, 300), {}), 1);
  tree.x += 21;
  std::vector<Point> corners;
  tree.read(Rect::everything(), [&](std::span<const Block> blocks) {
    for (const Block& block : blocks) corners.push_back(block.corner);
  });
  ASSERT_EQ(corners.size(), 36U);
  for (std::size_t i = 1; i < corners.size(); ++i) EXPECT_TRUE(corners[i - 1] < corners[i]);
}

TEST(Quadtree, CentresUnderTheSmallestRoot) {
  const Quadtree tree = Quadtree::centred(draw("O", {15, 16}), 1);
  EXPECT_EQ(tree.nodes[tree.root].level, 5);
  EXPECT_EQ(tree.root, tree.nodes.size() - 1);
  EXPECT_EQ(tree.x, -16);
  EXPECT_EQ(tree.y, -15);
  EXPECT_EQ(Quadtree::centred(Cells()).census(), Census{});
}

TEST(Quadtree, AnswersForTheDeepestFullTreeWithoutExpandingIt) {
  constexpr int kLevel = Quadtree::kMaxLevel - 2;
  const BigInt side = BigInt(1) << kLevel;
  const Quadtree tree = full_quadtree(kLevel);
  EXPECT_EQ(tree.census(), (Census{side * side, BigRect{0, 0, side, side}}));
  EXPECT_EQ(tree.block_estimate(), side * side / 4096);
  EXPECT_EQ(Cells(tree, Rect::centred(20, 20)).census().population, 100);
  EXPECT_EQ(Quadtree::centred(tree, 1).census(), tree.census());
  EXPECT_THROW(Quadtree::centred(full_quadtree(Quadtree::kMaxLevel)), LimitError);
}

}  // namespace
}  // namespace wl

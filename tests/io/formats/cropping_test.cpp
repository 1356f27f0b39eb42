#include "host/io/formats/cropping.hpp"

#include <gtest/gtest.h>

#include <random>

#include "host/model/pattern/quadtree.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

TEST(Cropping, KeepsExactlyTheCellsOfTheRegion) {
  std::mt19937 random(1);
  const Cells cells = reference_soup(Rect::centred(150, 140), soup_recipe(1, 0.4), Rule::parse("/2/5").shape());
  Quadtree tree = Quadtree::centred(cells);
  tree.x += 3;
  tree.y -= 5;
  const Cells moved = cells.moved(3, -5);
  // A far edge makes the region so large that a tree is cropped as a tree.
  const auto edges = [&random]() -> std::pair<std::int64_t, std::int64_t> {
    const std::int64_t near = static_cast<std::int64_t>(random() % 300) - 150;
    const std::int64_t length =
        random() % 3 == 0 ? std::int64_t{1} << 40 : 1 + static_cast<std::int64_t>(random() % 90);
    return random() % 2 == 0 ? std::pair(near, near + length) : std::pair(near - length, near);
  };
  for (int trial = 0; trial < 300; ++trial) {
    const auto [left, right] = edges();
    const auto [top, bottom] = edges();
    const Rect region{left, top, right, bottom};
    const Cells wanted(moved, region);
    for (const CellSource* source : std::initializer_list<const CellSource*>{&moved, &tree}) {
      const std::shared_ptr<const CellSource> cropped = formats::cropped_cells(*source, BigRect::from(region));
      ASSERT_EQ(Cells(*cropped), wanted) << trial;
      ASSERT_EQ(cropped->census(), wanted.census()) << trial;
    }
  }
}

TEST(Cropping, DoesNotExpandATree) {
  Quadtree full;
  full.nodes.push_back({.level = Quadtree::kLeafLevel, .leaf = ~std::uint64_t{0}});
  for (full.root = 1; full.nodes.back().level < Quadtree::kMaxLevel; ++full.root) {
    full.nodes.push_back(
        {.level = full.nodes.back().level + 1, .children = {full.root, full.root, full.root, full.root}});
  }
  const BigRect region{BigInt(1) << 70, 3, (BigInt(1) << 300) + 5, (BigInt(1) << 90) - 7};
  EXPECT_EQ(formats::cropped_cells(full, region)->census(), (Census{region.width * region.height, region}));
}

}  // namespace
}  // namespace wl

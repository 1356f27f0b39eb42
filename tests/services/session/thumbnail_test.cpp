#include "host/services/session/thumbnail.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "host/io/images/state_colours.hpp"
#include "host/model/pattern/quadtree.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

/// Counts the cells one at a time into squares that begin at `corner`.
std::vector<Shade> counted_samples(const std::map<Point, State>& cells, Point corner, const Thumbnail& like) {
  std::vector<std::uint64_t> counts(like.samples.size());
  std::vector<State> lowest(counts.size());
  for (const auto& [cell, state] : cells) {
    const auto at = ((cell.y - corner.y) >> like.level) * like.size.width + ((cell.x - corner.x) >> like.level);
    ++counts.at(at);
    lowest[at] = lowest_state(lowest[at], state);
  }
  std::vector<Shade> samples;
  for (std::size_t at = 0; at < counts.size(); ++at) {
    const Shade share = shade_of(counts[at], like.level);
    samples.push_back(like.rule.shape().states > 2 ? state_shade(share, lowest[at]) : share);
  }
  return samples;
}

TEST(Thumbnails, AgreeWithCountingCellsOneAtATime) {
  std::mt19937 random(1);
  for (const Rule& rule : {Rule(), Rule::parse("12/34/5")}) {
    for (const int side : {7, 100, 3000}) {
      std::map<Point, State> listed;
      Cells cells;
      for (int count = 0; count < 200; ++count) {
        const Point cell{static_cast<int>(random() % side) - 41, static_cast<int>(random() % side) / 2 - 1000};
        listed[cell] = static_cast<State>(1 + random() % (rule.shape().states - 1));
        cells.set_state(cell, listed[cell]);
      }
      const Rect box = *cells.census().bounds->narrow();
      const Thumbnail plain = make_thumbnail(cells, rule, 16);
      EXPECT_LE(std::max(plain.size.width, plain.size.height), 16);
      EXPECT_TRUE(plain.level == 0 || plain.size.width > 8);
      EXPECT_EQ(plain.samples, counted_samples(listed, {box.left, box.top}, plain));

      // A large tree's squares are its nodes. Its distance from the origin changes nothing.
      Quadtree tree = Quadtree::centred(cells);
      tree.x += BigInt(1) << 200;
      const Thumbnail far = make_thumbnail(tree, rule, 16);
      const std::int64_t mask = side > 128 ? -(1 << far.level) : -1;
      EXPECT_EQ(far.samples, counted_samples(listed, {box.left & mask, box.top & mask}, far));
    }
  }
}

TEST(Thumbnails, ShowLoneCellsOfAVastTree) {
  Quadtree tree;
  tree.nodes.push_back(tree.make_leaf({1}));
  for (int level = 4; level <= 2000; ++level) {
    const auto last = static_cast<Quadtree::NodeId>(tree.nodes.size() - 1);
    tree.nodes.push_back({.level = level, .children = {last, 0, 0, level == 2000 ? last : 0}});
  }
  tree.root = static_cast<Quadtree::NodeId>(tree.nodes.size() - 1);
  const Thumbnail thumbnail = make_thumbnail(tree, Rule());
  EXPECT_EQ(thumbnail.samples.front(), 1);
  EXPECT_EQ(thumbnail.samples.back(), 1);
  const Picture picture = develop_thumbnail(thumbnail, {20, 20}, 5);
  EXPECT_EQ(std::ranges::count(picture.tones, 255), 2);
}

TEST(Thumbnails, AreCentredWithGapsBetweenLargeCells) {
  const Picture picture = develop_thumbnail(make_thumbnail(draw("OO"), Rule()), {9, 5}, 8);
  std::string text;
  for (const Tone tone : picture.tones) text += tone == 255 ? '#' : tone == 0 ? '.' : '?';
  EXPECT_EQ(text, "..........###.###..###.###..###.###..........");
  EXPECT_EQ(develop_thumbnail(make_thumbnail(Cells(), Rule()), {2, 2}, 8).tones, std::vector<Tone>(4));
}

TEST(Thumbnails, CanBeStopped) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(make_thumbnail(draw("OO"), Rule(), 16, stop.get_token()), Interrupted);
}

}  // namespace
}  // namespace wl

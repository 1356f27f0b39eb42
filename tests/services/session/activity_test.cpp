#include "host/services/session/activity.hpp"

#include <gtest/gtest.h>

#include "host/io/images/state_colours.hpp"

namespace wl {
namespace {

TEST(Activity, OneCellIsTheUnitWhileAShadeCanTellIt) {
  for (int level = 0; level <= 7; ++level) {
    EXPECT_NEAR(heat_scale(level, 2).unit, shade_of(1, level), 1) << level;
    EXPECT_GE(heat_scale(level, 2).most, 1 << level) << level;
  }
  EXPECT_EQ(heat_scale(5000, 2).unit, 1);
  EXPECT_EQ(heat_scale(9, 4).unit, share_of_shade(state_shade(1, 1)));
}

TEST(Activity, HeatStaysOnItsCellsAsTheViewMoves) {
  const BigInt far = BigInt(1) << 300;
  const Frame last{.generation = 7, .view = {far + 3, -5, 4, 100, 100}};
  for (const View& view : {View{far + 10, -9, 4}, View{far * 4 + 21, -13, 2}, View{far / 2 + 1, -4, 5}}) {
    const HeatCarry carry = heat_carry(last, {.generation = 7, .view = view});
    EXPECT_TRUE(carry.kept);
    EXPECT_FALSE(carry.compared || carry.cools);
    // The cell at the corner of sample (8, 8), counted from the corner of the last view.
    const Pixel cells = (Pixel(8) * carry.scale + carry.offset) * 16.0;
    EXPECT_EQ(cells.x, BigInt(((view.x + 8) << view.level) - (last.view.x << 4)).get_d());
    EXPECT_EQ(cells.y, BigInt(((view.y + 8) << view.level) - (last.view.y << 4)).get_d());
  }
}

TEST(Activity, OnlyTheSameSquaresOfTheSameBoardAtALaterTimeAreCompared) {
  const Frame last{.generation = 7, .view = {.level = 4}};
  EXPECT_TRUE(heat_carry(last, {.generation = 1'000'000, .view = {.level = 4}}).compared);
  EXPECT_FALSE(heat_carry(last, {.generation = 8, .view = {.level = 5}}).compared);
  EXPECT_FALSE(heat_carry(last, {.generation = 6, .view = {.level = 4}}).kept);
  EXPECT_FALSE(heat_carry(last, {.document = 1, .generation = 8, .view = {.level = 4}}).kept);
}

TEST(Activity, MoreHeatStandsOutMoreInEveryTheme) {
  for (const Theme& theme : themes()) {
    const auto contrast = [&](double heat) {
      return std::abs(lightness_of(heat_colour(theme, heat)) - lightness_of(theme.background));
    };
    EXPECT_GT(contrast(2.0 / 3), contrast(1.0 / 3) + 15) << theme.name;
    EXPECT_GT(contrast(1), contrast(2.0 / 3) + 15) << theme.name;
  }
}

}  // namespace
}  // namespace wl

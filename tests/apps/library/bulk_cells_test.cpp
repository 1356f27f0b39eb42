#include <gtest/gtest.h>

#include <random>
#include <warplife/warplife.hpp>

#include "tests/apps/library/thrown_kind.hpp"

namespace warplife {
namespace {

using StateBytes = std::vector<std::uint8_t>;

StateBytes random_state_bytes(std::size_t count, int states, std::mt19937& random) {
  StateBytes bytes(count);
  for (std::uint8_t& state : bytes) state = static_cast<std::uint8_t>(random() % 2 == 0 ? 0 : random() % states);
  return bytes;
}

StateBytes states_within(const Simulation& simulation, const Box& region) {
  StateBytes states(array_size(region), 99);
  simulation.read_states(region, states);
  return states;
}

/// Calls `visit` with each cell's position, and its index in an array.
void for_each_place(const Box& box, const std::function<void(std::int64_t, std::int64_t, std::size_t)>& visit) {
  const std::int64_t width = box.width.get_si();
  for (std::int64_t i = 0, end = width * box.height.get_si(); i < end; ++i) {
    visit(box.x.get_si() + i % width, box.y.get_si() + i / width, i);
  }
}

TEST(LibraryArrays, AgreeWithSingleCells) {
  std::mt19937 random(5);
  const auto some = [&random](int from, int below) { return from + static_cast<int>(random() % (below - from)); };
  for (const char* rule : {"B3/S23", "345/2/200"}) {
    for (const Backend backend : {Backend::Cpu, Backend::HashLife}) {
      Simulation bulk({.rule = rule, .backend = backend});
      Simulation single({.rule = rule, .backend = backend});
      for (int round = 0; round < 4; ++round) {
        const Box written{some(-140, 10), some(-70, 10), some(1, 200), some(1, 70)};
        const StateBytes states = random_state_bytes(array_size(written), bulk.states(), random);
        bulk.write_states(written, states);
        for_each_place(written, [&](auto x, auto y, auto i) { single.set_state(x, y, states[i]); });
        ASSERT_EQ(bulk.digest(), single.digest()) << rule;

        const Box read{some(-140, 0), some(-70, 0), some(1, 200), some(1, 90)};
        StateBytes expected(array_size(read));
        std::vector<Cell> live;
        for_each_place(read, [&](auto x, auto y, auto i) {
          expected[i] = static_cast<std::uint8_t>(single.get_state(x, y));
          if (expected[i] != 0) live.push_back({x, y, expected[i]});
        });
        ASSERT_EQ(states_within(bulk, read), expected) << rule;
        ASSERT_EQ(bulk.live_cells(read), live) << rule;
      }
      Simulation listed({.rule = rule});
      listed.set_cells(bulk.live_cells());
      EXPECT_EQ(listed.digest(), bulk.digest());
    }
  }
}

TEST(LibraryArrays, AnArraySizesItsGridAndComesBackWhole) {
  std::mt19937 random(6);
  // Wider than the blocks that are packed at a time.
  const StateBytes states = random_state_bytes(std::size_t{16'501} * 3, 2, random);
  Simulation torus = Simulation::from_states(states, 16'501, 3, {.grid = "torus"});
  EXPECT_EQ(torus.rule(), "B3/S23:T16501,3");
  EXPECT_EQ(torus.extent(), (Box{-8250, -1, 16'501, 3}));
  torus.advance(3);
  torus.go_to(0);
  EXPECT_EQ(states_within(torus, torus.extent()), states);
  EXPECT_EQ(torus.rle().find("soup"), std::string::npos);

  const StateBytes dot{0, 0, 0, 0, 0, 1};
  EXPECT_EQ(Simulation::from_states(dot, 3, 2).extent(), (Box{1, 0, 1, 1}));
  EXPECT_EQ(Simulation::from_states(dot, 3, 2, {.grid = "T8,0"}).extent(), (Box{-4, 0, 8, 1}));
  EXPECT_EQ(array_size(Simulation().extent()), 0);
}

TEST(LibraryArrays, RefusalsChangeNothing) {
  Simulation life = Simulation::open("glider", {.grid = "torus:8x8"});
  const std::uint64_t digest = life.digest();
  StateBytes states(64, 1);
  const auto bad_input = [](const std::function<void()>& work) { return thrown_kind(work) == Error::Kind::BadInput; };
  EXPECT_TRUE(bad_input([&] { life.write_states({-4, -4, 8, 7}, states); }));
  EXPECT_TRUE(bad_input([&] { life.write_states({-3, -4, 8, 8}, states); }));
  EXPECT_TRUE(bad_input([&] { life.read_states({0, 0, -8, -8}, states); }));
  EXPECT_TRUE(bad_input([&] { Simulation::from_states(states, 8, 8, {.grid = "plane:7x8"}); }));
  EXPECT_TRUE(bad_input([&] { Simulation::from_states({}, 0, 8); }));
  states[37] = 2;
  EXPECT_TRUE(bad_input([&] { life.write_states(life.extent(), states); }));
  EXPECT_TRUE(bad_input([&] { Simulation::from_states(states, 8, 8); }));
  EXPECT_TRUE(bad_input([&] { life.set_cells(std::vector<Cell>{{-4, -4}, {4, 0}}); }));
  EXPECT_TRUE(bad_input([&] { life.place(life, {.x = 2, .replace = true}); }));
  EXPECT_TRUE(bad_input([&] { life.place(Simulation::parse("AB!", {.rule = "WireWorld"})); }));
  EXPECT_EQ(life.digest(), digest);
}

TEST(LibraryArrays, WhatMemoryCannotHoldIsRefused) {
  Simulation gun = Simulation::open("gosper-gun", {.backend = Backend::HashLife});
  gun.advance(Integer(1) << 55);
  EXPECT_EQ(thrown_kind([&] { array_size(gun.extent()); }), Error::Kind::PastLimit);
  EXPECT_EQ(thrown_kind([&] { (void)gun.live_cells(); }), Error::Kind::PastLimit);
  EXPECT_EQ(thrown_kind([&] { Simulation().place(gun); }), Error::Kind::PastLimit);
  EXPECT_EQ(thrown_kind([&] { gun.populations(UINT64_MAX); }), Error::Kind::PastLimit);
  EXPECT_EQ(thrown_kind([&] { gun.clear({Integer(1) << 70, 0, 1, 1}); }), Error::Kind::PastLimit);
  EXPECT_FALSE(gun.live_cells(Box{-50, -50, 100, 100}).empty());
}

TEST(LibraryArrays, PlacesInEachOrientation) {
  constexpr std::int64_t kRight = 130;
  constexpr std::int64_t kBottom = 66;
  using enum Orientation;
  const auto turned = [](Orientation orientation, std::int64_t x, std::int64_t y) {
    const std::map<Orientation, std::pair<std::int64_t, std::int64_t>> places{
        {Unchanged, {x, y}},
        {Clockwise, {kBottom - y, x}},
        {HalfTurn, {kRight - x, kBottom - y}},
        {Anticlockwise, {y, kRight - x}},
        {FlipLeftRight, {kRight - x, y}},
        {FlipTopBottom, {x, kBottom - y}},
        {Transpose, {y, x}},
        {AntiTranspose, {kBottom - y, kRight - x}}};
    return places.at(orientation);
  };
  const std::vector<Cell> cells{{0, 3, 1}, {5, 0, 2}, {kRight, 9, 3}, {70, kBottom, 1}, {71, 65, 2}};
  Simulation pattern({.rule = "WireWorld"});
  for (const Cell& cell : cells) pattern.set_state(cell.x - 17, cell.y + 40, cell.state);
  for (const Orientation orientation :
       {Unchanged, Clockwise, HalfTurn, Anticlockwise, FlipLeftRight, FlipTopBottom, Transpose, AntiTranspose}) {
    Simulation placed({.rule = "WireWorld"});
    Simulation expected({.rule = "WireWorld"});
    placed.place(pattern, {-9, 100, orientation});
    for (const Cell& cell : cells) {
      const auto [x, y] = turned(orientation, cell.x, cell.y);
      expected.set_state(x - 9, y + 100, cell.state);
    }
    EXPECT_EQ(placed.live_cells(), expected.live_cells()) << static_cast<int>(orientation);
  }
}

TEST(LibraryArrays, PlacedCellsKeepTheirStatesAndMayReplace) {
  const Simulation pattern = Simulation::parse("A.A!", {.rule = "WireWorld"});
  for (const bool replace : {false, true}) {
    Simulation wire({.rule = "WireWorld"});
    wire.write_states({0, 0, 4, 1}, StateBytes{2, 2, 3, 3});
    wire.place(pattern, {.replace = replace});
    EXPECT_EQ(states_within(wire, {0, 0, 4, 1}), (replace ? StateBytes{1, 0, 1, 3} : StateBytes{1, 2, 1, 3}));
  }
}

}  // namespace
}  // namespace warplife

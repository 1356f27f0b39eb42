// Boards that change back ends. They run on a test clock, so each takes the same course on every machine. Whether the
// referee decides well is the subject of referee_test.cpp.
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <thread>

#include "host/base/error.hpp"
#include "host/engines/auto/auto_backend.hpp"
#include "host/engines/hashlife/hashlife_backend.hpp"
#include "host/engines/table.hpp"
#include "host/model/pattern/quadtree.hpp"
#include "host/services/analysis/repeat.hpp"
#include "tests/engines/hashlife/boards.hpp"
#include "tests/support/test_clock.hpp"

namespace wl {
namespace {

class Auto : public testing::Test {
 protected:
  [[nodiscard]] std::unique_ptr<Backend> open_auto(const CellSource& cells, const Rule& rule = {},
                                                   std::uint64_t max_memory = 0) const {
    std::unique_ptr<Backend> board =
        open_board({.rule = rule}, {.threads = 1, .max_memory = max_memory, .clock = &clock_});
    board->load(cells);
    return board;
  }

  /// The options for a board on the test clock.
  [[nodiscard]] BackendOptions clocked() const { return {.threads = 1, .clock = &clock_}; }

  TestClock clock_{std::chrono::microseconds(100)};
};

MovableBoard& movable(Backend& board) { return dynamic_cast<MovableBoard&>(board); }

/// Gliders on a diagonal, so far apart that each needs tiles of its own.
Cells scattered_gliders(int count) {
  Cells cells;
  for (int i = 0; i < count; ++i) {
    draw(".O./..O/OOO", {i * 10'000L, i * -10'000L}).read(Rect::everything(), [&](std::span<const Block> blocks) {
      for (const Block& block : blocks) cells.add(block);
    });
  }
  return cells;
}

TEST_F(Auto, SwitchesAtRandomMomentsEndInTheDigestOfAStraightRun) {
  std::mt19937 random(7);
  for (const char* name : {"B3/S23", "B36/S23", "B013/S23", "B2-a/S12"}) {
    const Rule rule = Rule::parse(name);
    const Cells soup = reference_soup(Rect::centred(120, 100), soup_recipe(random(), 0.35));
    const auto board = open_auto(soup, rule);
    const auto straight = tiles_after(soup, 0, rule);
    for (int round = 0; round < 25; ++round) {
      const BackendKind kind = random() % 2 == 0 ? BackendKind::Cpu : BackendKind::HashLife;
      ASSERT_TRUE(movable(*board).move_to(kind));
      EXPECT_EQ(board->active().kind(), kind);
      const BigInt step = random() % 60;
      const Rect region = Rect::at({static_cast<int>(random() % 200) - 100, -7}, 30, 20);
      for (Backend* each : {board.get(), straight.get()}) {
        if (round % 5 == 0) each->fill_soup(region, soup_recipe(round, 0.5));
        if (round % 7 == 0) each->clear(region.moved(9, 9));
        each->advance(step);
      }
    }
    expect_same_board(*board, *straight);
  }
}

TEST_F(Auto, ShowsWholeGenerationsWhileItMoves) {
  const Cells soup = reference_soup(Rect::centred(100, 100), soup_recipe(2, 0.4));
  const auto board = open_auto(soup);
  std::map<BigInt, Digest> seen;
  std::atomic<int> reads = 0;
  {
    const std::jthread reader([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::yield()) {
        const auto held = board->hold();
        EXPECT_EQ(board->active().kind(), board->kind());
        seen[board->generation()] = board->digest();
        ++reads;
      }
    });
    for (int round = 0; round < 100 || reads < 100; ++round) {
      movable(*board).move_to(round % 2 == 0 ? BackendKind::HashLife : BackendKind::Cpu);
      board->advance(5);
    }
  }
  const auto straight = tiles_after(soup, 0);
  for (const auto& [generation, digest] : seen) {
    straight->advance(generation - straight->generation());
    ASSERT_EQ(digest, straight->digest()) << generation;
  }
}

TEST_F(Auto, AMoveThatIsStoppedOrRefusedChangesNothing) {
  const Cells soup = reference_soup(Rect::centred(500, 2100), soup_recipe(3, 0.5));
  const auto board = open_auto(soup);
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(movable(*board).move_to(BackendKind::HashLife, 0, stop.get_token()));
  EXPECT_THROW(movable(*board).move_to(BackendKind::HashLife, 100'000), LimitError);
  EXPECT_THROW(movable(*board).move_to(BackendKind::Cuda), LimitError);
  EXPECT_EQ(board->kind(), BackendKind::Cpu);
  EXPECT_EQ(board->digest(), soup.digest());
}

TEST_F(Auto, TakesALongJumpOnHashLifeAndSaysWhatRan) {
  const auto board = open_auto(gosper_gun());
  board->advance(BigInt(1) << 100);
  EXPECT_EQ(board->census().population, BigInt("211275100038038233582783867604"));
  EXPECT_EQ(board->kind(), BackendKind::HashLife);
  const std::vector<BackendShare> shares = board->shares();
  ASSERT_EQ(shares.size(), 2);
  EXPECT_EQ(shares[0].kind, BackendKind::Cpu);
  EXPECT_EQ(shares[1].kind, BackendKind::HashLife);
  EXPECT_EQ(shares[0].generations + shares[1].generations, BigInt(1) << 100);
  EXPECT_GT(board->usage().updates, 0);

  // Tiles cannot reach the gliders now, so edits stay on HashLife.
  const BigInt before = board->census().population;
  const Rect region = Rect::at({-1000, 0}, 300, 300);
  board->fill_soup(region, soup_recipe(1, 0.5));
  EXPECT_EQ(board->census().population, before + reference_soup(region, soup_recipe(1, 0.5)).census().population);
  EXPECT_THAT(tiles_after(gosper_gun(), 5)->shares(), testing::IsEmpty());
}

TEST_F(Auto, TriesNothingWhileNoTimePasses) {
  clock_.tick = {};
  const auto board = open_auto(gosper_gun());
  board->advance(20'000);
  EXPECT_THAT(board->shares(), testing::SizeIs(1));
}

TEST_F(Auto, MovesAtTheSameGenerationOnTheSameClock) {
  const auto generations_on_tiles = [&] {
    const auto board = open_auto(gosper_gun());
    board->advance(BigInt(1) << 40);
    EXPECT_EQ(board->kind(), BackendKind::HashLife);
    return board->shares().front().generations;
  };
  const BigInt first = generations_on_tiles();
  // A busy machine makes no difference.
  clock_.on_reading = [] { std::this_thread::sleep_for(std::chrono::microseconds(100)); };
  EXPECT_EQ(generations_on_tiles(), first);
}

TEST_F(Auto, GoesBackToTilesWhenHashLifeLosesItsTrial) {
  std::vector<BackendKind> made;
  std::stop_source stop;
  AutoBackend board({.threads = 1, .clock = &clock_},
                    [&](BackendKind kind, const BoardSetup& setup) -> std::unique_ptr<Backend> {
                      made.push_back(kind);
                      // Time runs a hundred times as fast while HashLife has the board.
                      clock_.tick = std::chrono::microseconds(kind == BackendKind::HashLife ? 10'000 : 100);
                      if (kind == BackendKind::HashLife) return std::make_unique<HashLifeBackend>(setup);
                      return make_cpu_backend(setup);
                    });
  clock_.on_reading = [&] {
    if (made.size() > 1 && board.kind() == BackendKind::Cpu) stop.request_stop();
  };
  board.load(gosper_gun());
  board.advance(200'000, {stop.get_token()});
  EXPECT_THAT(made, testing::ElementsAre(BackendKind::Cpu, BackendKind::HashLife, BackendKind::Cpu));
  EXPECT_THAT(board.shares(), testing::SizeIs(2));
  expect_same_board(board, *tiles_after(gosper_gun(), board.generation()));
}

TEST_F(Auto, SkipsWholeCyclesOnABoundedGrid) {
  const BigInt far = (BigInt(1) << 100) + 12'345;
  for (const auto& [name, grid, cycle] : {std::tuple{"glider", "T31,37", 4 * 31 * 37},
                                          {"xp15_4r4z4r4", "P100,100", 15},
                                          {"xp15_4r4z4r4", "T0,40", 15},
                                          {"xp2_7", "C20,20", 2}}) {
    Pattern pattern = open_pattern(name, {});
    pattern.grid = Grid::parse(grid);
    const auto board = open_board(pattern, clocked());
    const auto straight = open_board(pattern, {BackendKind::Cpu, 1});
    for (int jump = 1; jump <= 2; ++jump) {
      board->advance(far);
      straight->advance(far % cycle);
      EXPECT_EQ(board->generation(), far * jump);
      EXPECT_EQ(Cells(*board), Cells(*straight)) << grid;
    }
  }
}

/// Where a ship that moves by `step` in four generations is after `generations`, worked out cell by cell.
Cells ship_after(const Cells& ship, Point step, const Grid& grid, const BigInt& generations) {
  const auto along = [&](std::int64_t cell, std::int64_t by, std::int64_t size) {
    const BigInt moved = cell + generations / 4 * by;
    return size == 0 ? moved.get_si() : floor_mod(BigInt(moved % size).get_si() + size / 2, size) - size / 2;
  };
  Cells cells;
  for_each_cell(reference_advance(ship, {}, {}, static_cast<int>(BigInt(generations % 4).get_si())), [&](Point cell) {
    cells.set({along(cell.x, step.x, grid.width), along(cell.y, step.y, grid.height)});
  });
  return cells;
}

TEST_F(Auto, FollowsShipsRoundATorusAndAlongAnInfiniteSide) {
  const Cells glider = draw(".O./..O/OOO");
  const Cells westward = draw(".O..O/O..../O...O/OOOO.");
  Cells fleet;  // Always across some seam.
  for (int i = 0; i < 900; ++i) fleet.add(glider.moved(i % 30 * 10 - 150, i / 30 * 10 - 150));
  const BigInt far("1000000000000003");
  for (const auto& [ship, step, suffix, generations] : {std::tuple{glider, Point{1, 1}, "T1001,1003", far},
                                                        {glider, {1, 1}, "T2000000000,1999999999", far * far},
                                                        {draw("OOO/O../.O."), {-1, -1}, "T64,100003", far * far},
                                                        {fleet, {1, 1}, "T307,311", far},
                                                        {glider, {1, 1}, "T0,1003", far},
                                                        {westward, {-2, 0}, "P0,40", far}}) {
    const Grid grid = Grid::parse(suffix);
    const auto board = open_board({.grid = grid, .cells = borrow_cells(ship)}, clocked());
    for (int jump = 1; jump <= 2; ++jump) {
      board->advance(generations);
      EXPECT_EQ(board->generation(), generations * jump);
      EXPECT_EQ(Cells(*board), ship_after(ship, step, grid, generations * jump)) << suffix;
    }
  }
}

TEST_F(Auto, SaysAtOnceThatAShipInATubeLeavesTheCoordinates) {
  for (const std::int64_t way : {1, -1}) {
    const Cells glider = draw(way > 0 ? ".O./..O/OOO" : "OOO/O../.O.");
    const Grid tube = Grid::parse("T50,0");
    const auto board = open_board({.grid = tube, .cells = borrow_cells(glider)}, clocked());
    EXPECT_THAT([&] { board->advance(BigInt(1) << 100); },
                testing::ThrowsMessage<LimitError>(testing::HasSubstr("2^60")));
    EXPECT_EQ(Cells(*board), ship_after(glider, {way, way}, tube, board->generation()));
  }
}

TEST_F(Auto, AnEditEndsACycle) {
  const Grid grid = Grid::parse("T64,64");
  const BigInt far = BigInt(256) << 80;  // The glider comes back after 256.
  const Cells pentadecathlon(*open_pattern("xp15_4r4z4r4", {}).cells);
  const Cells glider = draw(".O./..O/OOO");
  const auto board = open_board({.grid = grid, .cells = borrow_cells(pentadecathlon)}, clocked());
  board->advance(far);
  board->clear(Rect::everything());
  board->load(glider);
  board->advance(far + 1);
  EXPECT_EQ(Cells(*board), reference_advance(glider, {}, {}, 1));
}

TEST_F(Auto, SkipsCyclesOfARuleWhoseBackgroundFlashes) {
  const Rule rule = Rule::parse("B017/S01");
  int living = 0;
  for (int seed = 1; seed <= 4; ++seed) {
    const Cells soup = reference_soup(Rect::centred(12, 12), soup_recipe(seed, 0.4));
    const Pattern pattern{rule, Grid::parse("S12"), seed, borrow_cells(soup)};
    const auto board = open_board(pattern, clocked());
    const auto straight = open_board(pattern, {BackendKind::Cpu, 1});
    straight->advance(2001);
    const Digest settled = straight->digest();
    BigInt cycle;
    do {
      straight->advance(2);
      cycle += 2;
    } while (straight->digest() != settled && cycle < 10'000);
    board->advance(2001 + (cycle << 70));
    expect_same_board(*board, *straight, false);
    living += settled != 0 ? 1 : 0;
  }
  EXPECT_GT(living, 0);
}

TEST_F(Auto, MovesStatesBetweenBackEnds) {
  for (const char* name : {"345/2/4", "LifeSuper", "WireWorld", "JvN29"}) {
    const Rule rule = Rule::parse(name, {.marks = true});
    Cells cells = scattered_states(Rect::centred(70, 40), rule.shape().states, 0.5, 1);
    const auto board = open_auto(cells, rule);
    for (const BackendKind kind : {BackendKind::HashLife, BackendKind::Cpu, BackendKind::HashLife}) {
      ASSERT_TRUE(movable(*board).move_to(kind));
      board->advance(5);
      cells = reference_advance(cells, rule, {}, 5);
      EXPECT_EQ(Cells(*board), cells) << name;
      EXPECT_EQ(board->state_counts(), cells.state_counts()) << name;
    }
  }
}

TEST_F(Auto, TakesAMachineOfManyStatesFarOnHashLife) {
  const Rule rule = Rule::parse("WireWorld");
  const Cells loop = draw(".BACC./C....C/.CCCC.");  // The electron goes round in 10 generations.
  const auto board = open_auto(loop, rule);
  board->advance(BigInt("1000000000000000000000003"));
  EXPECT_EQ(board->kind(), BackendKind::HashLife);
  EXPECT_EQ(Cells(*board), reference_advance(loop, rule, {}, 3));
}

TEST_F(Auto, SkipsCyclesOfShipsWithStates) {
  const Rule brain = Rule::parse("/2/3");
  const Cells ship = draw("AA/BB");  // Goes up by a cell in each generation.
  const auto board = open_board({brain, Grid::parse("T50,1000"), 0, borrow_cells(ship)}, clocked());
  board->advance(BigInt("1000000000000000000000007"));
  EXPECT_EQ(Cells(*board), ship.moved(0, -7));
}

/// A rule of range 2 in which a cell lives just if the one at this index of its 5 x 5 neighbours did.
Rule copying_rule(int index, std::string_view tiling = {}) {
  std::string weights(25, '0');
  weights[index] = '1';
  return Rule::parse("R2,C0,S1,B1,NW" + weights + std::string(tiling));
}

TEST_F(Auto, KeepsALongRangeOffHashLifeAndSkipsItsCycles) {
  const Rule rule = copying_rule(10);
  const Cells cells = gosper_gun();
  const auto board = open_auto(Quadtree::centred(cells), rule);
  constexpr std::int64_t kFar = 1'000'000'000'000'001;
  board->advance(kFar);
  EXPECT_EQ(Cells(*board), cells.moved(2 * kFar, 0));
  EXPECT_THAT(board->shares(), testing::ElementsAre(testing::Field(&BackendShare::kind, BackendKind::Cpu)));
  EXPECT_EQ(open_auto(scattered_gliders(400), rule)->kind(), BackendKind::Cpu);
}

TEST_F(Auto, SkipsOnlyTheMovesThatKeepACheckeredRule) {
  // A cell of one colour goes on along its diagonal, and one of the other colour along the other diagonal. Across the
  // seam of an odd side it changes colour, and so turns.
  const Rule rule = copying_rule(6, "L");
  for (const auto& [suffix, cycle] : {std::pair{"T200,202", 20'200}, {"T202,201", 2 * 201 * 101}}) {
    const Cells cell = draw("O");
    const Pattern pattern{rule, Grid::parse(suffix), 0, borrow_cells(cell)};
    const auto straight = open_board(pattern, {BackendKind::Cpu, 1});
    straight->advance(777);
    const auto board = open_board(pattern, clocked());
    board->advance(777 + (BigInt(cycle) << 70));
    EXPECT_EQ(Cells(*board), Cells(*straight)) << suffix;
  }
}

TEST_F(Auto, KeepsATreeAsATreeExceptOnABoundedGrid) {
  const auto tree = std::make_shared<Quadtree>(Quadtree::centred(gosper_gun()));
  EXPECT_EQ(open_board({.cells = tree}, {})->kind(), BackendKind::HashLife);
  const auto torus = open_board({.grid = Grid::parse("T100,100"), .cells = tree}, {});
  EXPECT_EQ(torus->kind(), BackendKind::Cpu);
  EXPECT_EQ(Cells(*torus), gosper_gun());
}

TEST_F(Auto, GivesHashLifeWhatTilesCannotHold) {
  const std::uint64_t one_glider = tiles_after(scattered_gliders(1), 0)->usage().memory;
  const Cells gliders = scattered_gliders(60);
  const auto board = open_auto(gliders, {}, 20 * one_glider);
  EXPECT_EQ(board->kind(), BackendKind::HashLife);
  board->advance(400);
  EXPECT_EQ(Cells(*board), gliders.moved(100, 100));
}

TEST_F(Auto, LoadsAVerySparsePatternIntoHashLife) {
  EXPECT_EQ(open_auto(scattered_gliders(10))->kind(), BackendKind::Cpu);
  const Cells gliders = scattered_gliders(1500);
  const auto board = open_auto(gliders);
  EXPECT_EQ(board->kind(), BackendKind::HashLife);
  EXPECT_EQ(Cells(*board), gliders);
}

TEST_F(Auto, LoadsALongLineIntoHashLifeWhicheverWayItRuns) {
  for (const Point step : {Point{1, 0}, Point{0, 1}, Point{1, 1}, Point{-3, 2}}) {
    Cells line;
    for (std::int64_t i = 0; i < 100'000; i += 5) line.set({i * step.x, i * step.y});
    const auto board = open_auto(line);
    EXPECT_EQ(board->kind(), BackendKind::HashLife) << step.x << ' ' << step.y;
    EXPECT_EQ(board->digest(), line.digest());
  }
}

TEST_F(Auto, LoadsASparsePatternOfManyStatesIntoHashLife) {
  Cells wires;  // Some distinct squares in each of many tiles.
  for (int i = 0; i < 600; ++i) wires.add(scattered_states(Rect::at({0, 512L * i}, 32, 32), 4, 0.5, i));
  const auto board = open_auto(wires, Rule::parse("WireWorld"));
  EXPECT_EQ(board->kind(), BackendKind::HashLife);
  EXPECT_EQ(board->digest(), wires.digest());
}

TEST_F(Auto, LoadsWhatDoesNotRepeatItselfIntoTiles) {
  Cells patches;  // One in each tile.
  for (int i = 0; i < 150; ++i) patches.add(reference_soup(Rect::at({512L * i, 0}, 256, 64), soup_recipe(i, 0.5)));
  EXPECT_EQ(open_auto(patches)->kind(), BackendKind::Cpu);

  const Rule rule = Rule::parse("WireWorld");
  const Cells wires = scattered_states(Rect::centred(256, 256), 4, 0.5, 1);
  const auto board = open_auto(Quadtree::centred(wires), rule);
  EXPECT_EQ(board->kind(), BackendKind::Cpu);
  EXPECT_EQ(board->digest(), wires.digest());
}

TEST_F(Auto, GivesHashLifeTheBoardAtARoundGeneration) {
  const auto board = open_auto(gosper_gun());
  board->advance(3);
  board->advance(BigInt(1) << 40);
  EXPECT_EQ(board->shares().front().generations % 64, 0);
}

TEST_F(Auto, CarriesOnWhenThePatternOutgrowsTheTiles) {
  const Rule rule = Rule::parse("B12345678/S012345678");
  const std::uint64_t one_tile = tiles_after(draw("O"), 0, rule)->usage().memory;
  const auto board = open_auto(draw("O"), rule, 8 * one_tile);
  for (int i = 0; i < 500; ++i) board->advance(8);
  EXPECT_EQ(board->census(), (Census{8001 * 8001, BigRect{-4000, -4000, 8001, 8001}}));
}

TEST_F(Auto, TakesAGliderPastTheEndOfTheTilesCoordinates) {
  for (const std::int64_t way : {1, -1}) {
    for (const Point start : {Point{way * (kMaxCoordinate - 2000), 0}, Point{0, way * (kMaxCoordinate - 2000)}}) {
      const Cells glider = draw(way > 0 ? ".O./..O/OOO" : "OOO/O../.O.", start);
      const auto tiles = tiles_after(glider, 0);
      EXPECT_THAT([&] { tiles->advance(10'000); }, testing::ThrowsMessage<LimitError>(testing::HasSubstr("2^60")));
      EXPECT_EQ(tiles->census().population, 5);

      const auto board = open_auto(glider);
      while (board->generation() < 10'000) board->advance(4);
      const BigRect end{BigInt(start.x) + way * 2500, BigInt(start.y) + way * 2500, 3, 3};
      EXPECT_EQ(board->census(), (Census{5, end}));
    }
  }
}

TEST_F(Auto, RefusesWhatNoBackEndCanHold) {
  const Rule seeds = Rule::parse("B2/S");
  const Cells soup = reference_soup(Rect::centred(30, 30), soup_recipe(4, 0.3));
  const auto board = open_auto(soup, seeds, 8 * tiles_after(draw("O"), 0)->usage().memory);
  EXPECT_THAT([&] { board->advance(1'000'000); },
              testing::ThrowsMessage<LimitError>(testing::HasSubstr("--max-memory")));
  expect_same_board(*board, *tiles_after(soup, board->generation(), seeds));
}

TEST_F(Auto, StartsALargeSoupOnTheGpuAndGoesOnWithoutOne) {
  for (const bool works : {true, false}) {
    int asked = 0;
    AutoBackend board({.threads = 1, .clock = &clock_}, [&](BackendKind kind, BoardSetup setup) {
      if (kind == BackendKind::Cuda && (++asked, !works)) throw RunError("the device failed its self-test");
      setup.max_memory = kind == BackendKind::Cuda ? 1 << 20 : 2 << 20;
      return make_cpu_backend(setup);
    });
    board.fill_soup(Rect::centred(100, 100), soup_recipe(1, 0.5));
    board.clear(Rect::everything());
    EXPECT_EQ(asked, 0);
    // Neither has room for it, which shows who was asked without making the soup.
    for (int i = 0; i < 2; ++i) {
      EXPECT_THAT([&] { board.fill_soup(Rect::centred(20'000, 20'000), soup_recipe(1, 0.5)); },
                  testing::ThrowsMessage<LimitError>(testing::HasSubstr(works ? "limit is 1" : "limit is 2")));
    }
    EXPECT_EQ(asked, works ? 2 : 1);
  }
}

}  // namespace
}  // namespace wl

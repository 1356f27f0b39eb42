// Races between the threads that step a board and those that read it.
#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "host/base/error.hpp"
#include "host/base/workers.hpp"
#include "host/engines/auto/auto_backend.hpp"
#include "host/engines/hashlife/hashlife_backend.hpp"
#include "host/io/formats/read.hpp"
#include "host/services/request/board_request.hpp"
#include "host/services/timeline/timeline.hpp"
#include "tests/engines/hashlife/rounds.hpp"
#include "tests/races/rival_thread.hpp"

namespace wl {
namespace {

/// Calls `work` once for each of `reads`, while another thread repeats that read alone. If a thread mixed them, the
/// locks that some take would hide the lack of one in another.
void race_each_read(const std::vector<std::function<void()>>& reads, const std::function<void(int)>& work) {
  int round = 0;
  for (const std::function<void()>& read : reads) {
    const RivalThread reader(read);
    reader.await_round();
    work(round++);
    reader.await_round();
  }
}

/// Each const member of a board that holds life.
std::vector<std::function<void()>> reads_of(const Backend& board) {
  const auto paint = [&board](int level) {
    std::vector<Shade> samples(256);
    board.paint({-8, -8, level, 16, 16}, samples);
  };
  const auto expect_blocks = [](std::span<const Block> blocks) { EXPECT_FALSE(blocks.empty()); };
  return {[&board] { EXPECT_NE(board.kind(), BackendKind::Auto); },
          [&board] { EXPECT_GE(board.generation(), 0); },
          [&board] { EXPECT_GT(board.census().population, 0); },
          [&board] { EXPECT_NE(board.digest(), 0); },
          [&board] { EXPECT_GT(board.usage().memory, 0); },
          [&board] { std::ignore = board.tiles(Rect::everything()); },
          [&board] { std::ignore = board.tree(); },
          [&board] { std::ignore = board.shares(); },
          [&board, expect_blocks] { board.read(Rect::centred(100, 100), expect_blocks); },
          [paint] { paint(0); },
          [paint] { paint(4); },
          [paint] { paint(7); }};
}

std::unique_ptr<Backend> soup_to_race_on(const BackendOptions& options, int side, const Grid& grid = {}) {
  std::unique_ptr<Backend> board = open_board({.grid = grid}, options);
  board->fill_soup(Rect::centred(side, side), {});
  return board;
}

/// Runs `body` once on each of two of the workers' threads, at the same time.
void on_two_workers(const Workers& workers, const std::function<void(std::size_t)>& body) {
  std::atomic<int> arrived = 0;
  workers.for_ranges(2, 1, [&](std::size_t index, std::size_t /*end*/) {
    arrived.fetch_add(1, std::memory_order_relaxed);
    while (arrived.load(std::memory_order_relaxed) < 2) std::this_thread::yield();
    body(index);
  });
}

/// The check can fail: a process in which `race` runs ends with a report.
void expect_race_report(const std::function<void(volatile int&)>& race) {
  constexpr int kReportStatus = 66;
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  volatile int shared = 0;
  EXPECT_EXIT((race(shared), std::exit(0)), testing::ExitedWithCode(kReportStatus), "ThreadSanitizer: data race");
}

TEST(PlantedRace, BetweenTwoThreadsIsReported) {
  expect_race_report([](volatile int& shared) {
    const RivalThread rival([&] { shared = 1; });
    rival.await_round();
    shared = 2;
  });
}

class WorkerRaces : public testing::Test {
 protected:
  void SetUp() override {
    if (workers_.threads() < 2) GTEST_SKIP() << "the process has only one core";
  }

  Workers workers_{2};
};

// What Workers tells the sanitizer about oneTBB must not order the ranges of a loop among themselves.
TEST_F(WorkerRaces, APlantedOneBetweenTwoRangesIsReported) {
  expect_race_report([&](volatile int& shared) {
    std::atomic<bool> written = false;
    on_two_workers(workers_, [&](std::size_t index) {
      while (index == 1 && !written.load(std::memory_order_relaxed)) std::this_thread::yield();
      shared = 1;
      written.store(true, std::memory_order_relaxed);
    });
  });
}

TEST_F(WorkerRaces, ResultsAndErrorsReachTheCaller) {
  std::array<int, 2> counts{};
  for (int round = 0; round < 20; ++round) {
    on_two_workers(workers_, [&](std::size_t index) { ++counts[index]; });
    std::swap(counts[0], counts[1]);
  }
  for (const std::size_t failing : {0, 1}) {
    const auto body = [&](std::size_t index) {
      ++counts[index];
      if (index == failing) throw LimitError("no room");
    };
    EXPECT_THROW(on_two_workers(workers_, body), LimitError);
  }
  EXPECT_EQ(counts, (std::array{22, 22}));
}

TEST_F(WorkerRaces, TwoThreadsShareATeam) {
  const auto loop = [&] {
    std::vector<int> ones(64);
    workers_.for_ranges(ones.size(), 1, [&](std::size_t index, std::size_t /*end*/) { ones[index] = 1; });
    EXPECT_EQ(std::reduce(ones.begin(), ones.end()), 64);
  };
  const RivalThread rival(loop);
  rival.await_round();
  for (int round = 0; round < 200; ++round) loop();
}

TEST(Races, TheBoardLockKeepsReadersAndTheStepperApart) {
  BoardLock lock;
  int generation = 0;
  const RivalThread reader([&] {
    const auto held = lock.lock();
    const auto again = lock.lock();
    EXPECT_EQ(generation % 2, 0);
  });
  for (int step = 0; step < 2000; ++step) {
    if (step % 200 == 0) reader.await_round();
    const auto held = lock.lock_after_readers();
    generation += 2;
  }
}

TEST(Races, TilesAreReadWhileThreadsStepAndEditThem) {
  for (const Grid& grid : {Grid(), Grid::parse("T1100,1100")}) {
    const auto board = soup_to_race_on({.kind = BackendKind::Cpu, .threads = 2}, 1100, grid);
    race_each_read(reads_of(*board), [&](int round) {
      board->advance(round % 6 == 5 ? 24 : 4);
      board->clear(Rect::centred(50, 50));
      board->fill_soup(Rect::centred(700, 30), {});
    });
    const BigInt start = board->generation();
    const std::jthread stepper([&](const std::stop_token& stop) { board->advance(BigInt(1) << 40, {.stop = stop}); });
    while (board->generation() == start) std::this_thread::yield();
  }
}

TEST(Races, HashLifeIsReadWhileItJumpsAndCollectsGarbage) {
  // The nodes of these generations take the memory several times over.
  const auto board = soup_to_race_on({.kind = BackendKind::HashLife, .max_memory = 300'000}, 150);
  race_each_read(reads_of(*board), [&](int /*round*/) {
    board->advance(70);
    board->clear(Rect::centred(20, 20));
  });
}

TEST_F(WorkerRaces, HashLifeSharesAJumpThroughGrowthAndCollections) {
  for (const auto& [name, side] : {std::pair{"B3/S23", 400}, {"/2/3", 60}}) {
    const auto soup = open_board({.rule = Rule::parse(name)}, {.kind = BackendKind::Cpu, .threads = 1});
    soup->fill_soup(Rect::centred(side, side), {});
    const JumpInRounds jump = jump_in_rounds(soup->rule(), *soup, 150, 2, 700'000);
    EXPECT_GT(jump.collections, 0) << name;
    soup->advance(150);
    EXPECT_EQ(jump.digest, soup->digest()) << name;
  }
}

TEST_F(WorkerRaces, HashLifeIsReadWhileThreadsJump) {
  HashLifeBackend board({.threads = 2});
  board.fill_soup(Rect::centred(1000, 1000), {});
  const RivalThread reader([&] {
    std::vector<Shade> samples(256);
    board.paint({-8, -8, 4, 16, 16}, samples);
  });
  reader.await_round();
  board.advance(400);
  EXPECT_GT(board.parallel_rounds(), 0);
}

TEST(Races, AutoIsReadWhileItMoves) {
  const auto board = open_board(open_pattern("gosper-gun"), {.threads = 1});
  race_each_read(reads_of(*board), [&](int /*round*/) {
    for (const BackendKind kind : {BackendKind::HashLife, BackendKind::Cpu}) {
      ASSERT_TRUE(dynamic_cast<MovableBoard&>(*board).move_to(kind));
      board->advance(5);
    }
  });
  const RivalThread reader([&] { EXPECT_GT(board->census().population, 0); });
  board->advance(BigInt(1) << 40);
  EXPECT_EQ(board->kind(), BackendKind::HashLife);
}

TEST(Races, AutoIsReadWhileItSkipsCycles) {
  Pattern pattern = open_pattern("xp15_4r4z4r4");
  pattern.grid = Grid::parse("T64,64");
  const auto board = open_board(pattern, {.threads = 1});
  race_each_read(reads_of(*board), [&](int /*round*/) { board->advance(BigInt(1) << 60); });
}

TEST(Races, TheTimelineIsReadWhileItIsEditedAndRewound) {
  const auto open = [](const Pattern& pattern) {
    return open_board(pattern, {.kind = BackendKind::Cpu, .threads = 2});
  };
  Timeline timeline(open_pattern("gosper-gun"), open, 1 << 20, std::chrono::milliseconds(0));
  const std::vector<std::function<void()>> reads{[&] { EXPECT_EQ(timeline.span().first, 0); },
                                                 [&] { EXPECT_LE(timeline.memory(), 1 << 20); },
                                                 [&] { EXPECT_GT(timeline.board()->census().population, 0); }};
  race_each_read(reads, [&](int round) {
    timeline.advance(60);
    timeline.fill_soup(Rect::at({-100, 0}, 30, 30), {});
    timeline.set_rule(Rule(), round % 2 == 0 ? Grid::parse("T400,400") : Grid());
    ASSERT_TRUE(timeline.go_to(20 + 20 * round));
  });
}

}  // namespace
}  // namespace wl

// The CPU steps busy tiles four at a time, on boards too large for the cell-by-cell reference. Strips, which the common
// suite holds to that reference, stand in for it.
#include <gtest/gtest.h>

#include <atomic>

#include "host/compile/simd_choice.hpp"
#include "host/engines/cpu/cpu_backend.hpp"
#include "host/engines/cpu/cpu_tiles.hpp"
#include "kernels/simd/tile_kernels.hpp"

namespace wl {
namespace {

/// An instruction set's kernels, which also report each square that they step. Kernels are plain functions, so the
/// state is static and only one spy may live at a time.
class SquareSpy {
 public:
  SquareSpy(const std::string& simd, std::function<void()> after_square) : kernels_(choose_simd(simd).tiles) {
    // This bears only on the planner's costs. With two-input gates it leaves the dearest rules to strips.
    kernels_.ternary = true;
    real_ = kernels_.step_square;
    after_square_ = std::move(after_square);
    kernels_.step_square = [](const StepPass& pass, const std::array<StepJob, 4>& jobs, Upcoming upcoming,
                              SquareScratch& scratch) {
      real_(pass, jobs, upcoming, scratch);
      after_square_();
    };
  }

  [[nodiscard]] std::unique_ptr<Backend> board(const BoardSetup& setup) const {
    return std::make_unique<CpuTiles>(setup, kernels_);
  }

 private:
  static inline decltype(TileKernels::step_square) real_;
  static inline std::function<void()> after_square_;
  TileKernels kernels_;
};

void advance_as_strips(Backend& board, int generations) {
  const int length = board.shape().longest_pass(kStripHalo);
  for (int rest = generations; rest > 0; rest -= length) board.advance(std::min(rest, length));
}

void expect_windows_match_strips(const BoardSetup& setup, const std::string& simd, const Rect& soup,
                                 const std::vector<int>& steps) {
  std::atomic<int> squares = 0;
  const SquareSpy spy(simd, [&] { ++squares; });
  const std::unique_ptr<Backend> windows = spy.board(setup);
  const std::unique_ptr<Backend> strips = make_cpu_backend(setup);
  windows->fill_soup(soup, {});
  strips->fill_soup(soup, {});
  for (const int step : steps) {
    windows->advance(step);
    advance_as_strips(*strips, step);
    ASSERT_EQ(windows->digest(), strips->digest()) << simd << " " << setup.rule.name() << " " << windows->generation();
  }
  EXPECT_GT(squares, 0) << simd << " " << setup.rule.name() << setup.grid.suffix();
}

TEST(CpuSquares, GiveTheCellsOfStripsOnEveryInstructionSet) {
  for (const std::string& simd : simd_targets()) {
    expect_windows_match_strips({.threads = 1}, simd, Rect::at({-1280, -256}, 2060, 1030), {8, 24, 11});
  }
}

TEST(CpuSquares, GiveTheCellsOfStripsUnderOtherRules) {
  for (const char* rule : {"B3678/S34678", "B02-a3/S23", "B2/S34H"}) {
    expect_windows_match_strips({.rule = Rule::parse(rule), .threads = 1}, "", Rect::at({-1280, -256}, 2060, 1030),
                                {8, 24, 18});
  }
}

TEST(CpuSquares, KeepClearOfTheEdgesOfAGrid) {
  for (const char* name : {"P1990,2000", "T1990,2000"}) {
    const Grid grid = Grid::parse(name);
    expect_windows_match_strips({.grid = grid, .threads = 1}, "", grid.bounds(), {8, 48});
  }
}

TEST(CpuSquares, AStopBetweenTwoDropsThePassAndLosesNothing) {
  std::stop_source stop;
  int squares = 0;
  const SquareSpy spy("", [&] {
    ++squares;
    stop.request_stop();
  });
  const std::unique_ptr<Backend> board = spy.board({.threads = 1});
  const std::unique_ptr<Backend> strips = make_cpu_backend({.threads = 1});
  for (Backend* each : {board.get(), strips.get()}) {
    each->fill_soup(Rect::at({-1280, -256}, 2060, 1030), {});
    each->advance(8);
  }
  board->advance(24, {.stop = stop.get_token()});
  EXPECT_EQ(squares, 1);
  EXPECT_EQ(board->generation(), 8);
  EXPECT_EQ(board->digest(), strips->digest());

  board->advance(24);
  advance_as_strips(*strips, 24);
  EXPECT_GE(squares, 3);
  EXPECT_EQ(board->digest(), strips->digest());
}

TEST(CpuSquares, AreSharedOutAmongThreads) {
  expect_windows_match_strips({.threads = 2}, "", Rect::centred(5200, 4600), {8, 24});
}

}  // namespace
}  // namespace wl

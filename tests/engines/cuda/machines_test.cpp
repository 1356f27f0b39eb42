// The back end on machines that only the emulator can make: broken, crowded, or with several GPUs.
#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "host/base/error.hpp"
#include "host/engines/cuda/measure.hpp"
#include "tests/engines/cuda/on_gpu.hpp"
#include "tests/engines/emulator/emulator.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

using emulator::Machine;
using emulator::ScopedMachine;

void expect_refused(const Machine& machine, const std::string& cause, std::optional<int> device = std::nullopt) {
  const ScopedMachine scope(machine);
  EXPECT_THAT([&] { make_cuda_backend({}, device); }, testing::ThrowsMessage<LimitError>(testing::HasSubstr(cause)));
}

TEST(EmulatedMachine, SaysWhyThereIsNoDevice) {
  expect_refused({.driver_version = 0}, "no NVIDIA driver");
  expect_refused({.driver_version = 12040}, "runs CUDA 12.4, and this build needs 13.0");
  expect_refused({.gpus = {}}, "shows no GPU");
  expect_refused({.gpus = {{.compute_capability = 61}}}, "is sm_61");
  expect_refused({}, "--device may be 0 (emulated GPU)", 1);
  expect_refused({.allocations_left = 0}, "0 bytes of 2.0 GiB is free");
}

TEST(EmulatedMachine, TheSelfCheckRefusesAStepKernelThatLacksAnyBarrier) {
  for (int barrier = 0; barrier < 6; ++barrier) expect_refused({.broken_barrier = barrier}, "failed its self-check");
}

TEST(EmulatedMachine, PrefersTheFastestGpuAndWorksOnAnyFromAnyThread) {
  const ScopedMachine scope({.gpus = {{}, {.compute_capability = 70, .multiprocessors = 9}, {.multiprocessors = 3}}});
  const std::vector<CudaDevice> devices = cuda_status().devices;
  ASSERT_EQ(devices.size(), 2);
  EXPECT_EQ(devices[0].index, 2);
  const Twins best({});
  const Twins first({}, make_cuda_backend({}, 0));
  for (const Twins* twins : {&best, &first}) twins->fill_soup(Rect::centred(50, 50));
  std::jthread([&] {
    for (const Twins* twins : {&best, &first}) EXPECT_TRUE(twins->agree_after(5));
  }).join();
}

TEST(EmulatedMachine, SurvivesTheFailureOfEachAllocationAndLeaksNothing) {
  ScopedMachine scope;
  bool failed = true;
  int allowed = 0;
  for (; failed; ++allowed) {
    scope.change({});
    const Twins twins({.grid = Grid::parse("T4000,4000")});
    twins.load(draw(".O./..O/OOO", {1950, 1950}));
    twins.load(draw(".O./..O/OOO", {-150, -150}));
    scope.change({.allocations_left = allowed});
    try {
      twins.gpu->advance(180);
      failed = false;
    } catch (const LimitError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("GPU's memory"));
    }
    scope.change({});
    ASSERT_TRUE(twins.agree()) << allowed;
    ASSERT_TRUE(twins.agree_after(60)) << allowed;
  }
  EXPECT_GT(allowed, 5);
  const emulator::Activity left = scope.take_activity();
  EXPECT_EQ(left.memory, 0);
  EXPECT_EQ(left.handles, 0);
}

TEST(EmulatedMachine, RefusesASoupLargerThanTheGpuBeforeAllocating) {
  ScopedMachine scope({.gpus = {{.memory = 16 << 20}}});
  const std::unique_ptr<Backend> board = make_cuda_backend({.max_memory = std::uint64_t{1} << 40});
  EXPECT_THROW(board->fill_soup(Rect::centred(10000, 10000), {}), LimitError);
  EXPECT_LT(scope.take_activity().memory, 1 << 20);
}

TEST(EmulatedMachine, TheBenchmarkIsToldWhatMemoryIsFree) {
  const ScopedMachine scope({.gpus = {{.clock_khz = 1000, .memory = 16 << 20}}});
  const std::unique_ptr<Backend> other = make_cuda_backend({});
  other->fill_soup(Rect::centred(4000, 4000), {});
  EXPECT_LE(measure_cuda_limits(std::nullopt).free_memory, (16 << 20) - other->usage().memory);
}

TEST(EmulatedMachine, QueuesManyPassesOfADenseBoardForEachWait) {
  ScopedMachine scope({.gpus = {{.clock_khz = 2'000'000}}});
  const Twins twins({.grid = Grid::parse("T200,40")});
  twins.fill_soup(twins.gpu->grid().bounds());
  twins.gpu->advance(15 * 30);
  scope.take_activity();
  twins.gpu->advance(16 * 30);
  const emulator::Activity activity = scope.take_activity();
  EXPECT_EQ(activity.launches, 3L * 16);
  EXPECT_EQ(activity.waits, 1);
  EXPECT_TRUE(twins.agree());
}

TEST(EmulatedMachine, KeepsTheBoardOnTheDeviceToCountAndPaint) {
  ScopedMachine scope;
  const std::unique_ptr<Backend> board = make_cuda_backend({});
  scope.take_activity();
  board->fill_soup(Rect::centred(2000, 2000), {});
  std::vector<Shade> samples(std::size_t{16} * 16);
  board->paint({-8, -8, 7, 16, 16}, samples);
  EXPECT_GT(board->census().population, 0);
  EXPECT_NE(board->digest(), 0);
  EXPECT_LT(scope.take_activity().bytes_to_host, 1000);
}

TEST(EmulatedMachine, MovesMoreThanThePinnedBufferHoldsAndFetchesOnlyWhatIsRead) {
  ScopedMachine scope;
  const Rect region = Rect::at({-512, -512}, std::int64_t{38} * 960, 960);
  const std::unique_ptr<Backend> source = make_cpu_backend({});
  source->fill_soup(region, {});
  std::vector<Block> blocks;
  source->read(region, [&](std::span<const Block> some) { blocks.insert(blocks.end(), some.begin(), some.end()); });
  const std::unique_ptr<Backend> board = make_cuda_backend({});
  board->write(blocks, Blend::Add);
  EXPECT_EQ(Cells(*board), Cells(*source));

  const Rect strip{region.left, 70, region.right, 94};
  scope.take_activity();
  EXPECT_EQ(Cells(*board, strip), Cells(*source, strip));
  const emulator::Activity activity = scope.take_activity();
  EXPECT_EQ(activity.bytes_to_host, region.width() * kBlockSide / 8);
  EXPECT_EQ(activity.waits, 1);
}

TEST(EmulatedMachine, ReadersAndUrgentBoardsOvertakePasses) {
  std::set<bool> urgent;
  const ScopedMachine scope({.launch_seconds = [&](const emulator::Launch& launch) {
    urgent.insert(launch.urgent);
    return 0.0;
  }});
  const auto urgency_of = [&](const std::function<void()>& work) {
    urgent.clear();
    work();
    return urgent;
  };
  const Twins twins({.grid = Grid::parse("T50,40")});
  twins.fill_soup(twins.gpu->grid().bounds());
  twins.gpu->advance(2);
  EXPECT_EQ(urgency_of([&] { twins.gpu->advance(2); }), std::set{false});
  EXPECT_EQ(urgency_of([&] { EXPECT_TRUE(twins.agree()); }), std::set{true});
  make_cuda_board_urgent(*twins.gpu);
  EXPECT_EQ(urgency_of([&] { EXPECT_TRUE(twins.agree_after(2)); }), std::set{true});
}

TEST(EmulatedMachine, CutsALongPassIntoLaunchesThatCanBeReadAroundAndStopped) {
  const emulator::Gpu slow{.clock_khz = 1000};  // A launch then takes one tile for each multiprocessor.
  ScopedMachine scope({.gpus = {slow}});
  const Twins twins({.grid = Grid::parse("T12000,40")});
  twins.fill_soup(twins.gpu->grid().bounds());
  for (const int next_step : {30, 1}) {
    ASSERT_TRUE(twins.agree_after(30));
    const BigInt start = twins.gpu->generation();
    std::stop_source stop;
    std::future<Digest> seen;
    std::atomic<int> launches = 0;
    const auto interrupt = [&] {
      if (++launches != 6) return;  // Three of the pass's seven step launches are queued or done.
      seen = std::async(std::launch::async, [&] { return twins.gpu->digest(); });
      EXPECT_EQ(seen.wait_for(std::chrono::minutes(1)), std::future_status::ready);
      stop.request_stop();
    };
    scope.change({.gpus = {slow}, .before_launch = interrupt});
    twins.gpu->advance(30, {.stop = stop.get_token()});
    scope.change({.gpus = {slow}});
    ASSERT_EQ(twins.gpu->generation(), start);
    EXPECT_EQ(seen.get(), twins.cpu->digest());
    ASSERT_TRUE(twins.agree());
    ASSERT_TRUE(twins.agree_after(next_step));
  }
}

}  // namespace
}  // namespace wl

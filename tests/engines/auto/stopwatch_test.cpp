#include "host/engines/auto/stopwatch.hpp"

#include <gtest/gtest.h>

#include <optional>
#include <thread>

#include "tests/support/test_clock.hpp"

namespace wl {
namespace {

TEST(Stopwatch, CutsTimeToProcessorTimeOnlyOnTheThreadThatStartedIt) {
  const TestClock still;
  std::optional<Stopwatch> watch;
  std::thread([&] {
    watch.emplace(still, 1);
    EXPECT_LT(watch->work_within(2, BackendKind::Cpu), 1e-6);
  }).join();
  // With glibc this thread has the std::thread::id of the one before.
  std::thread([&] { EXPECT_EQ(watch->work_within(2, BackendKind::Cpu), 2); }).join();
}

}  // namespace
}  // namespace wl

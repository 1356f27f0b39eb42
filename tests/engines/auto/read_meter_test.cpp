#include "host/engines/auto/read_meter.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <thread>

#include "tests/support/test_clock.hpp"

namespace wl {
namespace {

TEST(ReadMeter, CountsOnlyTheReadsThatFollowEveryAdvanceOnItsThread) {
  const TestClock clock(std::chrono::seconds(1));
  ReadMeter meter;
  const auto read = [&] { EXPECT_EQ(meter.time(clock, [] { return 7; }), 7); };
  const auto seconds_after = [&](const std::function<void()>& between) {
    between();
    return meter.note_advance();
  };
  meter.note_advance();
  EXPECT_EQ(seconds_after(read), 0);
  EXPECT_EQ(seconds_after(read), 1);
  EXPECT_TRUE(meter.habitual());
  EXPECT_EQ(seconds_after([&] { std::thread(read).join(); }), 0);
  EXPECT_FALSE(meter.habitual());
}

}  // namespace
}  // namespace wl

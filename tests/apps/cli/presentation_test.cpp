#include <gtest/gtest.h>

#include "host/apps/cli/json.hpp"
#include "host/apps/cli/progress.hpp"

namespace wl {
namespace {

TEST(JsonText, KeepsIntegersExactAndTextAsText) {
  const Json object = Json::object({{"big", BigInt(BigInt(1) << 100)},
                                    {"text", "a\"\n\xff"},
                                    {"list", Json::array({1, true, nullptr})},
                                    {"empty", Json::object()}});
  EXPECT_EQ(object.text(), R"({"big": 1267650600228229401496703205376, "text": "a\"\n)"
                           "\uFFFD"
                           R"(", "list": [1, true, null], "empty": {}})");
}

TEST(ProgressLine, ShowsShareRateAndTimeLeft) {
  const Progress progress{.start = 1000, .target = BigInt(101'000), .generation = 26'000, .rate = 500};
  EXPECT_EQ(progress.line(80), "[###         ]  25%  generation 26,000, 500 a second, 2 min 30 s left");
  EXPECT_EQ(progress.line(20), " 25%  generation 26,");
}

TEST(ProgressLine, GivesUpTheBarBeforeTheTimeLeft) {
  const Progress progress{.target = BigInt(1e15), .generation = 1'234'567'890, .rate = 1.23e6};
  EXPECT_EQ(progress.line(79), "  0%  generation 1,234,567,890, 1.23 million a second, 25.8 years left");
}

TEST(ProgressLine, DoesWithoutAnEnd) { EXPECT_EQ((Progress{.generation = 7}.line(80)), "generation 7"); }

TEST(ProgressLine, HoldsNumbersPastTheRangeOfADouble) {
  const Progress progress{.target = BigInt(BigInt(1) << 4000), .generation = BigInt(1) << 3999};
  EXPECT_EQ(progress.line(60), " 50%  generation 6.59e+1203");
}

TEST(ProgressLog, HasALineNowAndThen) {
  using std::chrono::seconds;
  const ProgressReport::Clock::time_point start;
  ProgressReport report(0, {.target = BigInt(100'000), .end_time = start + seconds(600)}, false, start);
  std::string log;
  for (int second = 1; second <= 70; ++second) log += report.update(second * 100, start + seconds(second), 20);
  EXPECT_EQ(log,
            "after 5.0 s: 0%  generation 500, 100 a second, 9 min 55 s left\n"
            "after 35.0 s: 3%  generation 3,500, 100 a second, 9 min 25 s left\n"
            "after 1 min 05 s: 6%  generation 6,500, 100 a second, 8 min 55 s left\n");
}

TEST(Durations, UseTheUnitThatSuits) {
  EXPECT_EQ(format_duration(0.00123), "1.23 ms");
  EXPECT_EQ(format_duration(12.34), "12.3 s");
  EXPECT_EQ(format_duration(7500), "2 h 05 min");
  EXPECT_EQ(format_duration(1e15), "31.7 million years");
}

}  // namespace
}  // namespace wl

#include "host/apps/cli/intervals.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "host/base/error.hpp"

namespace wl {
namespace {

using namespace std::chrono_literals;

TEST(LogSampling, TakesTheWholeNumbersNearestToEvenSteps) {
  for (const auto& [text, base, steps] : {std::tuple{"log", 10, 10},
                                          {"log:1", 10, 1},
                                          {"log10:7", 10, 7},
                                          {"log:100", 10, 100},
                                          {"log2", 2, 1},
                                          {"log2:3", 2, 3}}) {
    std::set<long> wanted{0};
    for (int k = 0; *wanted.rbegin() < 1500; ++k) wanted.insert(std::lround(std::pow(base, 1.0 * k / steps)));
    const Sampling sampling = Sampling::parse(text);
    for (long generation = 0; generation < 1500; ++generation) {
      const auto next = wanted.upper_bound(generation);
      ASSERT_EQ(sampling.next(generation), BigInt(*next)) << text << " " << generation;
      ASSERT_EQ(sampling.latest(generation), *std::prev(next)) << text << " " << generation;
    }
    EXPECT_GE(sampling.count(0, *wanted.rbegin()), wanted.size() - 1) << text;
  }
}

TEST(LogSampling, IsExactPastTheRangeOfADouble) {
  const BigInt power = BigInt(1) << 4000;
  const Sampling sampling = Sampling::parse("log2:2");
  EXPECT_EQ(sampling.next(power - 1), power);
  EXPECT_EQ(sampling.latest(power), power);
  EXPECT_EQ(sampling.next(power), BigInt((sqrt(BigInt(power * power * 8)) + 1) / 2));
}

TEST(Times, HaveUnitsOrAreSeconds) {
  EXPECT_EQ(parse_duration("90"), 90s);
  EXPECT_EQ(parse_duration("1.5h"), 90min);
  EXPECT_EQ(parse_duration("2d"), 48h);
  EXPECT_EQ(*Sampling::parse("250ms").time(), 250ms);
  EXPECT_EQ(*Sampling::parse("1e3").step(), 1000);
  for (const char* text : {"", "0", "-1s", "s", "nan", "infs", "1y", "1:30", "log:0", "log:", "log3", "log:1001"}) {
    EXPECT_THROW(parse_duration(text), InputError) << text;
    EXPECT_THROW(Sampling::parse(text), InputError) << text;
  }
}

}  // namespace
}  // namespace wl

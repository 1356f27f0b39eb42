#include <gtest/gtest.h>

#include <warplife/warplife.hpp>

#include "tests/apps/library/thrown_kind.hpp"

namespace warplife {
namespace {

TEST(LibraryAnalysis, IdentifiesWithoutMoving) {
  const Simulation glider = Simulation::open("glider");
  int reports = 0;
  const Identity identity = glider.identify(100, {.progress = [&reports](const Integer&) { ++reports; }});
  EXPECT_EQ(identity.kind, Identity::Kind::Spaceship);
  EXPECT_EQ(identity.period, 4);
  EXPECT_EQ(identity.apgcode, "xq4_153");
  EXPECT_EQ(identity.speed, "c/4 diagonal");
  EXPECT_GE(reports, 1);
  EXPECT_EQ(glider.generation(), 0);
  EXPECT_EQ(thrown_kind([&] { (void)glider.identify(-1); }), Error::Kind::BadInput);
  EXPECT_EQ(thrown_kind([&] { (void)glider.identify(INT64_MAX); }), Error::Kind::PastLimit);
}

TEST(LibraryAnalysis, RunsUntilStableWithOrWithoutAHistory) {
  for (const std::uint64_t history : {0, 1 << 24}) {
    Simulation life({.history_memory = history});
    life.place(Simulation::open("r-pentomino"));
    Simulation expected = life.copy();
    expected.advance(1103);
    EXPECT_FALSE(life.run_until_stable(100));
    EXPECT_EQ(life.generation(), 100);
    const Settling settling = life.run_until_stable().value_or(Settling());
    EXPECT_EQ(settling.generation, 1103);
    EXPECT_EQ(settling.period, 2);
    EXPECT_EQ(settling.escaping, 30);
    EXPECT_EQ(life.generation(), 1103);
    EXPECT_EQ(life.digest(), expected.digest());
  }
}

TEST(LibraryAnalysis, PopulationsMatchSingleStepsAndRepeatEdits) {
  for (const int step : {1, 7, 40}) {
    Simulation life = Simulation::soup({.width = 64, .height = 64}, {.grid = "torus", .backend = Backend::Cpu});
    Simulation plain = life.copy();
    std::vector<Integer> expected;
    for (int sample = 0; sample <= 30; ++sample) {
      plain.go_to(sample * step);
      expected.push_back(plain.census().population);
    }
    EXPECT_EQ(life.populations(30, step), expected);
    EXPECT_EQ(life.generation(), 30 * step);

    life.go_to(10 * step);
    life.clear(life.extent());
    life.go_to(0);
    std::fill(expected.begin() + 10, expected.end(), 0);
    EXPECT_EQ(life.populations(30, step), expected);
  }
}

TEST(LibraryAnalysis, CountsObjectsNowAndAtTheEnd) {
  Simulation life = Simulation::open("r-pentomino");
  const ObjectCensus ash = life.final_objects();
  EXPECT_EQ(ash.outcome, ObjectCensus::Outcome::Settled);
  EXPECT_EQ(ash.generation, 1103);
  ASSERT_EQ(ash.objects.size(), 7);
  EXPECT_EQ(ash.objects[0].name, "block");
  EXPECT_EQ(ash.objects[0].count, 8);
  EXPECT_EQ(life.objects().unidentified_population, 5);
  life.advance(1200);
  EXPECT_EQ(life.objects().objects.at(1).apgcode, "xq4_153");
  EXPECT_EQ(thrown_kind([] { (void)Simulation({.rule = "WireWorld"}).objects(); }), Error::Kind::BadInput);
}

TEST(LibraryAnalysis, ASearchIsTheSumOfItsSoups) {
  const SearchResult result = search({.soups = 4, .root = "library_", .first = 3});
  std::map<std::string, std::uint64_t> counts;
  for (int soup = 3; soup < 7; ++soup) {
    const ObjectCensus census = Simulation::from_soup_id("library_" + std::to_string(soup)).final_objects();
    for (const ObjectCount& object : census.objects) counts[object.apgcode] += object.count;
  }
  EXPECT_EQ(result.soups, 4);
  ASSERT_EQ(result.census.size(), counts.size());
  for (const auto& [code, count] : counts) EXPECT_EQ(result.census.at(code).count, count) << code;
  EXPECT_EQ(result.names.at("xs4_33"), "block");
  EXPECT_EQ(thrown_kind([] { search({.soups = 1, .rule = "B3/S23:T64,64"}); }), Error::Kind::BadInput);
  EXPECT_EQ(thrown_kind([] { search({}); }), Error::Kind::BadInput);
}

TEST(LibraryAnalysis, EndlessWorkEndsByAStopOrByWhatProgressThrows) {
  struct Enough : std::exception {};
  Simulation gun = Simulation::open("gosper-gun", {.backend = Backend::Cpu});
  const std::vector<std::function<bool(const Control&)>> cancelled{
      [&](const Control& control) { return gun.identify(100'000'000, control).kind == Identity::Kind::Unknown; },
      [&](const Control& control) { return gun.gif({.frames = 9, .step = 1'000'000'000}, {}, control).empty(); },
      [&](const Control& control) { return !gun.copy().run_until_stable({}, control); },
      [&](const Control& control) { return gun.copy().populations(5'000'000, 3, control).size() < 5'000'000; },
      [&](const Control& control) { return search({.soups = 1'000'000'000}, control).soups < 1'000'000'000; }};
  for (const auto& work : cancelled) {
    std::stop_source stop;
    EXPECT_TRUE(work({stop.get_token(), [&stop](const Integer&) { stop.request_stop(); }}));
    EXPECT_THROW(work({.progress = [](const Integer&) { throw Enough(); }}), Enough);
  }
}

TEST(LibraryAnalysis, CopiesAndCheckpointsAreWholeAndIndependent) {
  for (const bool marks : {false, true}) {
    Simulation life = Loader{.marks = marks}.parse("#N Mine\nx = 5, y = 1, rule = LifeHistory\n3A.F!");
    life.advance(1);
    Simulation copied = life.copy();
    Simulation parsed = Simulation::parse(life.checkpoint());
    life.advance(5);
    for (Simulation* other : {&copied, &parsed}) {
      EXPECT_EQ(other->generation(), 1);
      EXPECT_EQ(other->name(), "Mine");
      other->advance(5);
      EXPECT_EQ(other->checkpoint(), life.checkpoint());
    }
  }
}

}  // namespace
}  // namespace warplife

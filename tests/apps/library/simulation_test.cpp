#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <thread>
#include <warplife/warplife.hpp>

#include "tests/apps/library/thrown_kind.hpp"
#include "tests/support/process.hpp"
#include "tests/support/reference.hpp"

namespace warplife {
namespace {

static_assert(std::ranges::input_range<Generations> && std::ranges::view<Generations>);

template <class Owner>
concept HasGenerations = requires { std::declval<Owner>().generations(); };
static_assert(HasGenerations<Simulation&> && !HasGenerations<Simulation>, "the range of a temporary would dangle");

// Programs built against an earlier release pass these by reference, and may take the addresses of these functions.
static_assert(sizeof(Options) == 2 * sizeof(std::string) + 32 + sizeof(Options::warn));
static_assert(sizeof(Census) == 2 * sizeof(Integer) + sizeof(std::optional<Box>));
static_assert(sizeof(PaintOptions) == 8 + sizeof(std::optional<Box>) + sizeof(std::string));
static_assert(requires { std::tuple(&Simulation::open, &Simulation::parse, &Simulation::get, &Simulation::set); });

TEST(Library, EditsOfStatesMatchTheReferenceAlsoInThePast) {
  const wl::Rule rule = wl::Rule::parse("345/2/6");
  for (const Backend backend : {Backend::Cpu, Backend::HashLife}) {
    Simulation simulation({.rule = rule.name(), .backend = backend});
    wl::Cells expected;
    std::vector<std::uint64_t> digests;
    std::mt19937 random(7);
    const auto coordinate = [&random] { return static_cast<std::int64_t>(random() % 12) - 6; };
    for (int round = 0; round < 4; ++round) {
      for (int edit = 0; edit < 100; ++edit) {
        const wl::Point cell{coordinate(), coordinate()};
        ASSERT_EQ(simulation.get_state(cell.x, cell.y), expected.state(cell));
        ASSERT_EQ(simulation.get(cell.x, cell.y), expected.get(cell));
        const auto state = static_cast<wl::State>(random() % 6);
        state < 2 ? simulation.set(cell.x, cell.y, state == 1) : simulation.set_state(cell.x, cell.y, state);
        expected.set_state(cell, state);
      }
      digests.push_back(expected.digest());
      simulation.advance(2);
      expected = wl::reference_advance(expected, rule, {}, 2);
      std::vector<Integer> counts(6);
      for (const auto& [state, count] : expected.state_counts()) counts[state] = count;
      ASSERT_EQ(simulation.state_counts(), counts);
    }
    for (const int round : {2, 0, 3, 1}) {
      simulation.go_to(2 * round);
      EXPECT_EQ(simulation.digest(), digests[round]);
    }
    for (const int state : {-1, 6, 256}) {
      EXPECT_EQ(thrown_kind([&] { simulation.set_state(0, 0, state); }), Error::Kind::BadInput);
    }
  }
}

TEST(Library, ALoaderFindsRulesAndKeepsMarks) {
  const wl::Scratch folder;
  folder.write("Tiny.rule",
               "@RULE Tiny\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n"
               "@COLORS\n2 10 20 30\n@NAMES\n2 spent\n");
  EXPECT_EQ(thrown_kind([] { Simulation({.rule = "Tiny"}); }), Error::Kind::BadInput);
  const Simulation tiny = Loader{.rule_folders = {folder.path()}}.empty({.rule = "Tiny"});
  EXPECT_EQ(tiny.states(), 3);
  EXPECT_EQ(tiny.state_styles().at(2), (StateStyle{"spent", {{10, 20, 30}}}));
  EXPECT_EQ(Simulation().state_styles(), std::vector<StateStyle>(2));

  // The block's corner beside the boundary cell lives in even generations only.
  constexpr std::string_view kHeldBlock = "x = 3, y = 3, rule = LifeHistory\n2A$2A$2.F!";
  Simulation marked = Loader{.marks = true}.parse(kHeldBlock);
  Simulation unmarked = Simulation::parse(kHeldBlock);
  for (const int generation : {1001, 500, 7}) {
    marked.go_to(generation);
    unmarked.go_to(generation);
    EXPECT_EQ(marked.get_state(1, 1), 1 + generation % 2);
    EXPECT_EQ(unmarked.get_state(1, 1), 1 - generation % 2);
  }
  EXPECT_EQ(std::pair(marked.get_state(2, 2), unmarked.get_state(2, 2)), std::pair(6, 0));
  EXPECT_EQ(std::pair(marked.rule(), unmarked.rule()), std::pair(std::string("LifeHistory"), std::string("B3/S23")));
}

TEST(Library, RandomEditsAndStepsMatchTheReferenceAlsoInThePast) {
  for (const Backend backend : {Backend::Auto, Backend::Cpu, Backend::HashLife}) {
    Simulation simulation({.backend = backend});
    wl::Cells expected;
    std::vector<std::uint64_t> digests;
    std::mt19937 random(5);
    const auto coordinate = [&random] { return static_cast<std::int64_t>(random() % 20) - 10; };
    for (int round = 0; round < 6; ++round) {
      for (int edit = 0; edit < 150; ++edit) {
        const wl::Point cell{coordinate(), coordinate()};
        ASSERT_EQ(simulation.get(cell.x, cell.y), expected.get(cell));
        const bool alive = random() % 2 == 0;
        simulation.set(cell.x, cell.y, alive);
        expected.set(cell, alive);
      }
      digests.push_back(expected.digest());
      ASSERT_TRUE(simulation.advance(3));
      expected = wl::reference_advance(expected, {}, {}, 3);
      ASSERT_EQ(simulation.digest(), expected.digest());
    }
    for (const int round : {4, 0, 5, 2}) {
      ASSERT_TRUE(simulation.go_to(3 * round));
      EXPECT_EQ(simulation.digest(), digests[round]);
    }
  }
}

TEST(Library, ASoupIsTheProgramsSoup) {
  const Simulation soup = Simulation::soup({90, 70, 0.25, 9}, {.grid = "torus", .backend = Backend::Cpu});
  EXPECT_EQ(soup.digest(), wl::reference_soup(wl::Rect::centred(90, 70), wl::soup_recipe(9, 0.25)).digest());
  EXPECT_EQ(soup.rule(), "B3/S23:T90,70");
  EXPECT_EQ(soup.backend(), Backend::Cpu);
}

TEST(Library, WhatItSavesOpensAgain) {
  const wl::Scratch folder;
  Simulation acorn = Simulation::open("acorn");
  acorn.advance(77);
  for (const char* name : {"a.rle", "a.mc", "a.wlife"}) {
    acorn.save(folder / name);
    EXPECT_EQ(Simulation::open(folder / name).census(), acorn.census()) << name;
  }
  EXPECT_EQ(Simulation::parse(acorn.rle()).digest(), acorn.digest());
  acorn.save(folder / "a.png");
  EXPECT_TRUE(folder.read("a.png").starts_with("\x89PNG"));
}

TEST(Library, OnlyWriteFileCropsAPatternAndCanBeCancelled) {
  const wl::Scratch folder;
  const Simulation line = Simulation::parse("9o!");
  const PaintOptions part{.region = Box{2, 0, 3, 1}};
  line.save(folder / "a.rle", part);
  EXPECT_TRUE(folder.read("a.rle").ends_with("\n9o!\n"));
  EXPECT_TRUE(line.write_file(folder / "a.rle", {part}));
  std::stop_source cancelled;
  cancelled.request_stop();
  EXPECT_FALSE(line.write_file(folder / "a.rle", {}, cancelled.get_token()));
  EXPECT_TRUE(folder.read("a.rle").ends_with("\n3o!\n"));
}

TEST(Library, TheRangeAdvancesOnlyAsFarAsItIsRead) {
  Simulation glider = Simulation::parse("bo$2bo$3o!");
  auto later = glider.generations(4) | std::views::drop(1000) | std::views::take(2);
  EXPECT_EQ(glider.generation(), 0);
  std::vector<Census> seen;
  std::ranges::copy(later, std::back_inserter(seen));
  EXPECT_EQ(seen, (std::vector<Census>{{4000, 5, Box{1000, 1000, 3, 3}}, {4004, 5, Box{1001, 1001, 3, 3}}}));
  EXPECT_EQ(glider.generation(), 4004);
}

TEST(Library, ALongLoopLeavesTheBoardAtTheLastGenerationThatItSaw) {
  for (const std::uint64_t history : {std::uint64_t{0}, Options().history_memory}) {
    const Options options{.grid = "torus", .backend = Backend::Cpu, .history_memory = history};
    Simulation looped = Simulation::soup({40, 30}, options);
    Simulation stepped = Simulation::soup({40, 30}, options);
    for (const Census& census : looped.generations(2) | std::views::take(500)) {
      ASSERT_EQ(census, stepped.census());
      ASSERT_EQ(looped.generation(), stepped.generation());
      // Each of these comes while the board is ahead of the loop.
      if (census.generation == 200) {
        for (Simulation* simulation : {&looped, &stepped}) simulation->set(3, 4, !simulation->get(3, 4));
      } else if (census.generation == 450) {
        for (int x = 0; x < 15; ++x) ASSERT_EQ(looped.get(x, x), stepped.get(x, x));
      } else if (census.generation == 700) {
        for (Simulation* simulation : {&looped, &stepped}) simulation->set(0, 0, true);
      }
      if (census.generation < 998) stepped.advance(2);
    }
    EXPECT_EQ(looped.generation(), 998);
    EXPECT_EQ(looped.digest(), stepped.digest());
  }
}

TEST(Library, AnotherThreadCancelsAtAWholeGeneration) {
  const Options options{.rule = "B34/S34", .grid = "torus", .backend = Backend::Cpu, .threads = 1};
  Simulation soup = Simulation::soup({200, 200}, options);
  std::stop_source source;
  std::jthread canceller;
  Integer reported = 0;
  const auto progress = [&](const Integer& generation) {
    EXPECT_GE(generation, std::exchange(reported, generation));
    if (!canceller.joinable()) canceller = std::jthread([&source] { source.request_stop(); });
  };
  EXPECT_FALSE(soup.advance(Integer(1) << 50, {source.get_token(), progress}));
  EXPECT_GT(reported, 0);
  EXPECT_EQ(soup.generation(), reported);

  Simulation straight = Simulation::soup({200, 200}, options);
  straight.advance(reported);
  EXPECT_EQ(soup.digest(), straight.digest());
}

TEST(Library, ProgressSeesTheBoardAsItIsAndHearsOfEveryEnd) {
  Simulation blinker = Simulation::parse("3o!");
  std::string seen;
  const Control control{.progress = [&](const Integer& at) { seen += at.get_str() + (blinker.get(0, 0) ? "o" : "."); }};
  for (const int generation : {0, 1, 0}) blinker.go_to(generation, control);
  EXPECT_EQ(seen, "0o1.0o");
}

TEST(Library, ACellTooFarToNameIsNotCalledDead) {
  Simulation glider = Simulation::parse("bo$2bo$3o!");
  glider.advance(Integer(1) << 63);
  constexpr std::int64_t kFar = std::int64_t{1} << 61;
  EXPECT_EQ(thrown_kind([&] { std::ignore = glider.get(kFar + 1, kFar); }), Error::Kind::PastLimit);
  EXPECT_EQ(thrown_kind([&] { glider.set(0, kFar); }), Error::Kind::PastLimit);
}

TEST(Library, PaintsTheCellsOfARegion) {
  const Image image = Simulation::parse("obo!").paint({.width = 3, .height = 1, .region = Box{0, 0, 3, 1}});
  ASSERT_EQ(image.rgb.size(), 9U);
  EXPECT_EQ(image.rgb[1], image.rgb[7]);
  EXPECT_GT(image.rgb[1], image.rgb[4]);
}

TEST(Library, WarningsReachTheCaller) {
  std::vector<std::string> warnings;
  const Simulation cut =
      Simulation::parse("x = 3, y = 1\n3o", {.warn = [&](const std::string& text) { warnings.push_back(text); }});
  EXPECT_EQ(cut.census().population, 3);
  EXPECT_EQ(warnings.size(), 1U);
}

TEST(Library, ErrorsSayWhatKindTheyAre) {
  Simulation small({.grid = "plane:4x4"});
  const std::function<void()> bad_input[] = {
      [] { Simulation::open("no such pattern"); },
      [] { Simulation::open(""); },
      [] { Simulation::parse(""); },
      [] { Simulation({.rule = "B9"}); },
      [] { Simulation({.threads = -1}); },
      [] { Simulation::soup({-1, 5}); },
      [] { Simulation::soup({5, 5, 1.5}); },
      [&] { small.set(2, 0); },
      [&] { small.advance(-1); },
      [&] { small.go_to(-1); },
      [&] { std::ignore = small.generations(0); },
      [&] { std::ignore = small.paint({.width = 5}); },
      [&] { small.save("a.gif"); },
  };
  for (const auto& work : bad_input)
    EXPECT_EQ(thrown_kind(work), Error::Kind::BadInput) << "case " << &work - bad_input;
  EXPECT_EQ(thrown_kind([] { Simulation::soup({100'000, 100'000}, {.max_memory = 1 << 20}); }), Error::Kind::PastLimit);
  EXPECT_EQ(thrown_kind([&] { small.save(wl::Scratch() / "absent/a.rle"); }), Error::Kind::Failed);
  EXPECT_FALSE(small.get(INT64_MAX, INT64_MIN));
}

}  // namespace
}  // namespace warplife

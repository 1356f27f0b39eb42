// Running bgolly, and making up the parts of rules and grids for it.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cinttypes>
#include <cstdio>
#include <random>
#include <sstream>

#include "host/model/pattern/cells.hpp"
#include "tests/support/process.hpp"

namespace wl {

/// For `random_grid`.
inline constexpr std::array kGollyGridShapes{"",       ":Pw,h",    ":P0,h",    ":Pw,0",   ":Tw,h",
                                             ":T0,h",  ":Tw,0",    ":Tw+s,h",  ":Tw,h-s", ":Kw*,h",
                                             ":Kw,h*", ":Kw*+1,h", ":Kw,h*+1", ":Cw,h",   ":Sw"};

class GollyFixture : public testing::Test {
 protected:
  void SetUp() override {
    if (shell(folder_, "command -v bgolly").status != 0) GTEST_SKIP() << "bgolly is missing; it comes with Golly";
  }

  /// What bgolly has within `region`, `generations` after it has read the file. No saved file would tell the position.
  Cells golly_cells(const std::string& arguments, int generations, const Rect& region) {
    std::string script;
    for (int i = 0; i < generations; ++i) script += "step 1\n";  // On a bounded grid, no step is longer.
    for (std::int64_t y = region.top; y < region.bottom; ++y) {
      for (std::int64_t x = region.left; x < region.right; ++x) script += fmt::format("get {} {}\n", x, y);
    }
    folder_.write("script", script + "quit\n");
    const Finished run = shell(folder_, "exec bgolly --exec script " + arguments);
    Cells cells;
    std::int64_t answers = 0;
    std::istringstream lines(run.out);
    for (std::string line; std::getline(lines, line);) {
      Point cell;
      int state = 0;
      // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the answers are counted below.
      if (std::sscanf(line.c_str(), "At %" SCNd64 ",%" SCNd64 " -> %d", &cell.x, &cell.y, &state) != 3) continue;
      if (state != 0) cells.set_state(cell, static_cast<State>(state));
      ++answers;
    }
    EXPECT_EQ(answers, region.width() * region.height()) << run;
    return cells;
  }

  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

  std::string some_of(std::string_view characters) {
    std::string some;
    for (const char c : characters) some.append(random_() % 2, c);
    return some;
  }

  std::string isotropic_list() {
    constexpr std::array kLetters{"", "ce", "acekin", "acekinyqjr", "acekinyqjrtwz"};
    std::string list;
    for (const char digit : some_of("12345678") + some_of("2345")) {  // Some come twice.
      const int count = digit - '0';
      const std::string letters = some_of(kLetters[std::min(count, 8 - count)]);
      list += digit + (letters.empty() ? "" : some_of("-") + letters);
    }
    return list;
  }

  std::string map_rule(int length) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string rule = "MAP";
    for (int i = 1; i < length; ++i) rule += kDigits[random_() % 64];
    return rule + "AQgw"[random_() % 4];
  }

  /// `shape` is a suffix in which w, h and s stand for a width, a height and a shift.
  std::string random_grid(std::string_view shape) {
    std::string suffix;
    for (const char c : shape) {
      suffix += c == 'w' || c == 'h' ? std::to_string(between(1, 21))
                : c == 's'           ? std::to_string(between(1, 30))
                                     : std::string{c};
    }
    return suffix;
  }

  Scratch folder_;
  std::mt19937_64 random_{1};
};

}  // namespace wl

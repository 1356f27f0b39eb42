// The real program in a real window, driven by real key and mouse events. The title gives its state.
//
// No test may depend on the machine's speed. So what is expected is worked out and then waited for, never measured
// from a picture that may be part way through a change; and a key whose effect depends on a job waits for that job.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "tests/support/reference.hpp"
#include "tests/viewer/desk.hpp"

namespace wl {

inline constexpr const char* kSmallViewer = "warplife-view --size 480x360 --paused ";
/// The pixels of a cell of a small pattern that is fitted to a small window, and the same with no grid line.
inline constexpr int kFitted = 13;
inline constexpr int kFittedInk = kFitted - 1;

inline const Theme& dark_theme() { return themes().front(); }

/// Whether this is the colour of a live cell, of any age.
inline bool is_live(Rgb colour) {
  static const Palette kPalette = dark_theme().palette();
  return colour.g > 200 && std::find(kPalette.begin() + 170, kPalette.end(), colour) != kPalette.end();
}

class ViewerWindow : public testing::Test {
 protected:
  void TearDown() override {
    if (!HasFailure()) return;
    const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    fmt::print("{}\n", desk.post_mortem(std::filesystem::absolute(name + ".png")));
  }

  /// Retries `look` until it gives `expected`.
  template <class Value, class Look>
  static testing::AssertionResult comes_to(const Value& expected, const Look& look) {
    Value seen{};
    const auto matches = [&] {
      seen = look();
      if (seen != expected) std::this_thread::sleep_for(std::chrono::milliseconds(30));
      return seen == expected;
    };
    if (eventually(matches)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(seen) << " is not "
                                       << testing::PrintToString(expected);
  }

  testing::AssertionResult titled(const std::string& words) {
    if (eventually([&] { return desk.title().find(words) != std::string::npos; })) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the title is " << desk.title();
  }

  /// The box of the live cells' pixels, leaving out the minimap.
  [[nodiscard]] Rect live_box() const { return desk.screenshot().box_of(is_live, {0, 100, 1000, 1000}); }

  testing::AssertionResult shows_box(const Rect& box) {
    const auto text = [](const Rect& r) { return fmt::format("{}x{} at {},{}", r.width(), r.height(), r.left, r.top); };
    return comes_to(text(box), [&] { return text(live_box()); });
  }

  /// Waits for the live pixels to span this many cells, and returns their box.
  Rect await_cells(int across, int down, int side = kFitted) {
    Rect box;
    EXPECT_TRUE(comes_to(fmt::format("{}x{}", across * side - 1, down * side - 1), [&] {
      box = live_box();
      return fmt::format("{}x{}", box.width(), box.height());
    }));
    return box;
  }

  /// The cells on the screen, where cell (0, 0) has its corner at `origin`.
  [[nodiscard]] Cells cells_shown(Point origin) const {
    const Screenshot shot = desk.screenshot();
    Cells cells;
    for (int y = -1; y < 7; ++y) {
      for (int x = -6; x < 9; ++x) {
        if (is_live(shot.at(middle_of_cell(origin, {x, y})))) cells.set({x, y});
      }
    }
    return cells;
  }

  static Point middle_of_cell(Point origin, Point cell) {
    return {origin.x + cell.x * kFitted + kFittedInk / 2, origin.y + cell.y * kFitted + kFittedInk / 2};
  }

  testing::AssertionResult sized(int width, int height) {
    return comes_to(std::pair(width, height), [&] {
      const Screenshot shot = desk.screenshot();
      return std::pair(shot.width, shot.height);
    });
  }

  testing::AssertionResult shows_error() {
    const auto is_error_mark = [](Rgb colour) { return colour.r > 200 && colour.g < 150; };
    return comes_to(false, [&] { return desk.screenshot().box_of(is_error_mark).empty(); });
  }

  void type_line(const std::string& text) {
    desk.send(fmt::format("type --delay 1 -- '{}'", text));
    desk.send("key Return");
  }

  /// Opens a glider, and returns the corner of its first cell.
  Point start_with_glider(const std::string& command = kSmallViewer) {
    desk.folder().write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!");
    desk.start(command + "glider.rle");
    const Rect box = await_cells(3, 3);
    return {box.left, box.top};
  }

  Desk desk;
  const Cells glider = draw(".O./..O/OOO");
};

}  // namespace wl

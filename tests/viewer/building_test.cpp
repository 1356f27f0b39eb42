// Building patterns in the real window.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "host/io/formats/read.hpp"
#include "tests/viewer/viewer_window.hpp"

namespace wl {
namespace {

class BuildingWindow : public ViewerWindow {
 protected:
  testing::AssertionResult coloured(Point place, Rgb colour) {
    return comes_to(true, [&] { return desk.screenshot().at(place) == colour; });
  }

  /// The board's cells, by way of the clipboard. Nothing may be selected.
  testing::AssertionResult copies(const Cells& cells) {
    desk.send("key ctrl+c");
    return comes_to(cells, [&] {
      const std::string text = desk.clipboard();
      return text.empty() ? Cells() : Cells(*read_pattern(text).cells);
    });
  }
};

TEST_F(BuildingWindow, TwoGlidersInAChosenPhaseMakeABlock) {
  const Point origin = start_with_glider();
  const auto middle = [&](Point cell) { return middle_of_cell(origin, cell); };
  const auto outline = [&](Point cell) { return Point{middle(cell).x, origin.y + cell.y * kFitted + 1}; };
  const Cells block = draw("OO/OO", {5, 6});
  const auto collision = [&](int phase) {
    Cells both = reference_advance(draw(".O./O../OOO", {7, 2}), {}, {}, phase);
    both.add(glider);
    return reference_advance(both, {}, {}, 64);
  };
  ASSERT_EQ(collision(2), block);
  ASSERT_EQ(collision(3), Cells());

  ASSERT_TRUE(copies(glider));
  desk.send(desk.move_to(middle({8, 3})) + "key ctrl+v");
  ASSERT_TRUE(coloured(middle({9, 3}), dark_theme().paste));
  // One step too far, where the ghost shows that nothing is left, and then back.
  desk.send("key x ctrl+space ctrl+space");
  ASSERT_TRUE(coloured(outline({6, 6}), dark_theme().ghost));
  desk.send("key ctrl+space");
  ASSERT_TRUE(coloured(outline({6, 6}), dark_theme().background));
  desk.send("key ctrl+b");
  ASSERT_TRUE(coloured(outline({6, 6}), dark_theme().ghost));
  EXPECT_TRUE(titled("generation 0 - population 5 "));

  desk.send("click 1");
  ASSERT_TRUE(titled("generation 0 - population 10 "));
  desk.send_at_once("key g 6 4 Return");
  ASSERT_TRUE(titled("generation 64 - population 4 "));
  EXPECT_TRUE(copies(block));
}

TEST_F(BuildingWindow, AnEaterOnAGunsStreamMakesAnOscillatorOfPeriod30) {
  constexpr int kSide = 10;
  desk.start(std::string(kSmallViewer) + "gosper-gun");
  const Rect gun = await_cells(36, 9, kSide);
  const auto middle = [&](Point cell) { return Point{gun.left + cell.x * kSide + 4, gun.top + cell.y * kSide + 4}; };
  desk.set_clipboard("2o$obo$2bo$2b2o!");
  desk.send(desk.move_to(middle({27, 10})) + "key ctrl+v");
  ASSERT_TRUE(coloured(middle({25, 8}), dark_theme().paste));
  desk.send("key shift+Down shift+Down shift+Left click 1");
  ASSERT_TRUE(titled("population 43 "));

  desk.send_at_once("key asterisk 3 0 Return Tab Tab Tab");
  ASSERT_TRUE(titled("generation 90 - population 43 "));

  // The answer reaches further left than a message that the viewer is busy. Its apgcode can be copied by a click.
  desk.send("key F6");
  const auto is_text = [](Rgb colour) { return colour.r > 150; };
  ASSERT_TRUE(comes_to(false, [&] { return desk.screenshot().box_of(is_text, Rect::at({100, 110}, 40, 12)).empty(); }));
  desk.send_at_once(desk.move_to({230, 132}) + "click 1");
  EXPECT_TRUE(comes_to(std::string("xp30_"), [&] { return desk.clipboard().substr(0, 5); }));
}

TEST_F(BuildingWindow, DragsASelectionPastesByXorAndDrawsARectangle) {
  const Point origin = start_with_glider();
  const auto shown = [&] { return cells_shown(origin); };
  const auto at = [&](Point cell) { return desk.move_to(middle_of_cell(origin, cell)); };
  desk.send("keydown shift" + at({-1, -1}) + "mousedown 1" + at({4, 3}) + "mouseup 1 keyup shift");
  desk.send(at({1, 1}) + "mousedown 1" + at({-2, 2}));
  ASSERT_TRUE(coloured(middle_of_cell(origin, {-2, 1}), dark_theme().paste));
  desk.send("mouseup 1 key shift+Down shift+s ctrl+shift+c");
  const Cells moved = glider.moved(-3, 2);
  ASSERT_TRUE(eventually([&] { return desk.clipboard().find("Pos=-3,2\nx = 3, y = 3") != std::string::npos; }));

  desk.send(at({-2, 2}) + "key Escape ctrl+v");
  ASSERT_TRUE(coloured(middle_of_cell(origin, {-2, 1}), dark_theme().paste));
  desk.send("key shift+m shift+Down click 1");
  ASSERT_TRUE(titled("population 0 "));
  desk.send("key ctrl+z");
  EXPECT_TRUE(comes_to(moved, shown));

  desk.send("key shift+d shift+d" + at({2, 0}) + "mousedown 1" + at({5, 2}) + "mouseup 1");
  Cells drawn = draw("OOOO/O..O/OOOO", {2, 0});
  drawn.add(moved);
  EXPECT_TRUE(comes_to(drawn, shown));
}

TEST_F(BuildingWindow, FittingLeavesRoomForThePasteBar) {
  desk.folder().write("tall.rle", "2o$2o15$2o$2o!");
  desk.start(std::string(kSmallViewer) + "tall.rle");
  constexpr int kBarTop = 224;
  const auto bottom = [&] { return desk.screenshot().box_of(is_live, {200, 0, 280, 360}).bottom; };
  ASSERT_TRUE(eventually([&] { return bottom() > kBarTop; }));
  desk.set_clipboard("o!");
  desk.send(desk.move_to({120, 150}) + "key ctrl+v");
  ASSERT_TRUE(coloured({120, 150}, dark_theme().paste));
  desk.send("key f");
  EXPECT_TRUE(eventually([&] { return bottom() > 150 && bottom() <= kBarTop; }));
}

}  // namespace
}  // namespace wl

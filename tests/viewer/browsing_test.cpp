// Finding files, and how the board and the panels look, in the real window.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>

#include "host/io/images/state_colours.hpp"
#include "tests/viewer/viewer_window.hpp"

namespace wl {
namespace {

using BrowsingWindow = ViewerWindow;

std::vector<Rgb> pixels_within(const Screenshot& shot, const Rect& area) {
  std::vector<Rgb> pixels;
  for (std::int64_t y = area.top; y < area.bottom; ++y) {
    for (std::int64_t x = area.left; x < area.right; ++x) pixels.push_back(shot.at({x, y}));
  }
  return pixels;
}

TEST_F(BrowsingWindow, FindsAFileAmongThousandsByTyping) {
  std::filesystem::create_directories(desk.folder() / "all/more");
  for (int number = 0; number < 4400; ++number) {
    desk.folder().write(fmt::format("all/p{:04}.rle", number), "#C Not it\nx = 3, y = 1\n3o!");
  }
  desk.folder().write("all/p4321.rle", "x = 1, y = 3\no$o$o!");
  desk.folder().write("all/more/r1.rle", "#N Snark\nx = 2, y = 2\n2o$2o!");
  desk.folder().write("all/more/r2.rle", "#C Four snarks make a loop\nx = 7, y = 1\n7o!");
  ASSERT_EQ(mkfifo((desk.folder() / "all/snark.rle").c_str(), 0600), 0);
  std::filesystem::create_directory_symlink("..", desk.folder() / "all/more/loop");
  desk.start(std::string(kSmallViewer) + "all/p0000.rle");

  // Typed ahead of the search, Enter still opens the best match.
  desk.send_at_once("key ctrl+o s n a r k Return");
  ASSERT_TRUE(titled("population 4 - Snark"));
  desk.send("key Next");
  ASSERT_TRUE(titled("population 7 - r2.rle"));

  // The only match has a picture at the left of the list's first row. No other file is a column of cells.
  desk.send("key ctrl+o type 4321");
  const Rect first_row = Rect::at({20, 80}, 50, 45);
  Rect picture;
  ASSERT_TRUE(comes_to(true, [&] {
    const Screenshot shot = desk.screenshot();
    picture = shot.box_of(is_live, Rect::at({20, 80}, 50, 200));
    return !picture.empty() && picture.clipped(first_row) == picture && picture.height() > 2 * picture.width();
  }));
  desk.send_at_once(desk.move_to({picture.left + 100, picture.top}) + "click --repeat 2 --delay 1 1");
  ASSERT_TRUE(titled("population 3 - p4321.rle"));
  desk.send("key Prior Prior");
  EXPECT_TRUE(titled("p4319.rle"));
}

TEST_F(BrowsingWindow, AFreshSoupHasTextureAndNoGlare) {
  desk.start(std::string(kSmallViewer) + "--soup 4096x4096 --grid torus");
  EXPECT_TRUE(comes_to(true, [&] {
    std::vector<double> lightness;
    for (const Rgb pixel : pixels_within(desk.screenshot(), Rect::at({200, 110}, 80, 80))) {
      lightness.push_back(lightness_of(pixel));
    }
    std::ranges::sort(lightness);
    const double low = lightness[lightness.size() / 20];
    const double high = lightness[lightness.size() * 19 / 20];
    return low > 20 && high - low > 15 && high < 75;
  }));
  // The heading stands out from what is beyond the grid.
  const Screenshot shot = desk.screenshot();
  EXPECT_GT(lightness_of(shot.at({150, 40})), lightness_of(dark_theme().outside) + 5);
}

TEST_F(BrowsingWindow, ActivityShowsWhereSomethingHappensAmongStillLife) {
  // A field of blocks, with a hole for an R-pentomino in its left half.
  std::string rle = "x = 0, y = 0\n";
  for (int y = 0; y < 1024; y += 8) {
    std::string row;
    for (int x = 0; x < 1024; x += 8) row += x == 256 && y == 512 ? "8b" : "2o6b";
    rle.append(row).append("$\n").append(row).append(y == 512 ? "2$\n259b2o$258b2o$259bo3$\n" : "7$\n");
  }
  desk.folder().write("field.rle", rle + "!");
  desk.start("warplife-view-emulated --backend cuda --size 480x360 --paused field.rle");
  const Rect board = Rect::at({140, 75}, 200, 170);
  const auto warm = [&] { return desk.screenshot().box_of([](Rgb seen) { return seen.r > seen.g + 30; }, board); };
  desk.send("key v");
  ASSERT_TRUE(comes_to(true, [&] {
    const Rgb still = desk.screenshot().at({280, 200});
    return still != dark_theme().background && still.b < still.r + 30;
  }));
  EXPECT_TRUE(warm().empty());
  desk.send_at_once("key g 3 0 Return");
  ASSERT_TRUE(titled("generation 30 "));
  ASSERT_TRUE(comes_to(false, [&] { return warm().empty(); }));
  EXPECT_LT(warm().width(), 20);
  EXPECT_LT(warm().right, 230);
}

TEST_F(BrowsingWindow, TheGraphHasALogScaleAndItsReadingLeavesTheButtonsClear) {
  // The acorn has 7 cells at first, 76 at generation 100 and 457 at 1000.
  desk.start("warplife-view --paused --size 800x600 acorn");
  for (const char* generation : {"100", "1000"}) {
    desk.send("key g");
    type_line(generation);
    ASSERT_TRUE(titled(fmt::format("generation {} ", generation)));
  }
  const Rect graph = Rect::at({150, 448}, 500, 52);
  const auto height_at_100 = [&] {
    const auto is_line = [](Rgb seen) { return seen.g > 140 && seen.r < 100; };
    const Rect line = desk.screenshot().box_of(is_line, {graph.left + 49, graph.top, graph.left + 51, graph.bottom});
    return line.empty() ? 0 : static_cast<double>(graph.bottom - line.top) / 52;
  };
  ASSERT_TRUE(comes_to(true, [&] { return std::abs(height_at_100() - 0.32) < 0.06; }));
  desk.send(desk.move_to({graph.right + 30, graph.top + 26}) + "click 1");
  ASSERT_TRUE(comes_to(true, [&] { return std::abs(height_at_100() - 0.65) < 0.06; }));

  const Rect buttons = Rect::at({300, 518}, 300, 40);
  const Rect reading = Rect::at({380, 455}, 60, 20);
  const Screenshot before = desk.screenshot();
  desk.send(desk.move_to({350, graph.bottom - 2}));
  ASSERT_TRUE(
      comes_to(false, [&] { return pixels_within(desk.screenshot(), reading) == pixels_within(before, reading); }));
  EXPECT_EQ(pixels_within(desk.screenshot(), buttons), pixels_within(before, buttons));
}

TEST_F(BrowsingWindow, AMessageLeavesTheButtonsOfTheSmallestWindowClear) {
  desk.start("warplife-view --paused --size 320x240 --rule Life");
  constexpr int kBarTop = 105;
  desk.send("key ctrl+a");  // There is nothing to select.
  ASSERT_TRUE(shows_error());
  const auto is_error_mark = [](Rgb colour) { return colour.r > 200 && colour.g < 150; };
  EXPECT_LT(desk.screenshot().box_of(is_error_mark).bottom, kBarTop);
}

TEST_F(BrowsingWindow, ShowsChineseLettersAsThemselves) {
  if (desk.run("fc-list :charset=6ed1 | grep -q .").status != 0) GTEST_SKIP() << "no Chinese font is installed";
  // Missing letters would all be drawn alike, so these three names would be too.
  const std::array<std::string, 3> names{"??", "\u6ed1\u7fd4", "\u98db\u8239"};
  for (std::size_t file = 0; file < names.size(); ++file) {
    desk.folder().write(fmt::format("{}.rle", file),
                        fmt::format("#N {}\nx = {}, y = 1\n{}o!", names[file], file + 1, file + 1));
  }
  desk.start(std::string(kSmallViewer) + "0.rle");
  std::vector<std::vector<Rgb>> headings;
  for (int file = 0; file < std::ssize(names); ++file) {
    await_cells(file + 1, 1);
    headings.push_back(pixels_within(desk.screenshot(), Rect::at({34, 12}, 50, 22)));
    EXPECT_EQ(std::ranges::count(headings, headings.back()), 1) << names[file];
    desk.send("key Next");
  }
}

}  // namespace
}  // namespace wl

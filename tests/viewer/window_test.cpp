// Watching, editing, opening and saving, in the real window.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <ranges>
#include <thread>

#include "host/io/formats/read.hpp"
#include "tests/support/reference.hpp"
#include "tests/viewer/viewer_window.hpp"

namespace wl {
namespace {

TEST_F(ViewerWindow, StepsRunsAndResets) {
  const Point origin = start_with_glider();
  const auto shown = [&] { return cells_shown(origin); };
  EXPECT_EQ(desk.title(), "warplife - generation 0 - population 5 - glider.rle");
  EXPECT_TRUE(comes_to(glider, shown));
  desk.send("key Return");
  ASSERT_TRUE(eventually([&] { return desk.title().find("generation 0 ") == std::string::npos; }));
  desk.send("key ctrl+r");
  ASSERT_TRUE(titled("generation 0 "));
  EXPECT_TRUE(comes_to(glider, shown));

  desk.send("key space space space");
  ASSERT_TRUE(titled("generation 3 "));
  EXPECT_TRUE(comes_to(reference_advance(glider, {}, {}, 3), shown));
  desk.send("key plus plus Tab b");
  ASSERT_TRUE(titled("generation 6 "));
  EXPECT_TRUE(comes_to(reference_advance(glider, {}, {}, 6), shown));

  // Paused, it goes to sleep: no thread of it runs for a while.
  EXPECT_TRUE(eventually([&] {
    const long before = desk.wakings();
    std::this_thread::sleep_for(std::chrono::milliseconds(600));
    return desk.wakings() == before;
  }));
  desk.send("key ctrl+q");
  const Finished finished = desk.wait_for_exit();
  EXPECT_EQ(finished.status, 0) << finished;
}

TEST_F(ViewerWindow, AClickInTheCensusGoesToTheObject) {
  desk.folder().write("far.rle", "2o$2o3000$3000b2o$3000b2o!");
  desk.start(std::string(kSmallViewer) + "far.rle");
  desk.send("key F7");
  // The list's first row has a picture of a block, which is the only life in that part of the window.
  const Rect row = Rect::at({45, 100}, 30, 24);
  ASSERT_TRUE(comes_to(false, [&] { return desk.screenshot().box_of(is_live, row).empty(); }));
  desk.send(desk.move_to({row.left + 60, row.top + 10}) + " click 1");
  EXPECT_TRUE(eventually([&] {
    const Rect block = desk.screenshot().box_of(is_live, Rect::at({220, 120}, 50, 80));
    return block.width() >= 8 && block.width() == block.height();
  }));
}

TEST_F(ViewerWindow, ZoomsAboutThePointerAndPans) {
  const Point origin = start_with_glider();
  // Every box is worked out, since one that was measured could be a moment of an animation. The pointer is a pixel
  // right of the glider's corner and half a pixel below it, and that gap grows with the scale.
  const Rect fitted = Rect::at(origin, 3 * kFitted - 1, 3 * kFitted - 1);
  desk.send(desk.move_to(origin) + "key bracketright");
  ASSERT_TRUE(shows_box(Rect::at({origin.x - 2, origin.y - 1}, 3 * 32 - 1, 3 * 32 - 1)));
  desk.send("click --repeat 2 --delay 1 5");
  const Rect box = Rect::at({origin.x - 1, origin.y}, 3 * 16 - 1, 3 * 16 - 1);
  ASSERT_TRUE(shows_box(box));

  desk.send(desk.move_to({100, 150}) + "mousedown 1" + desk.move_to({140, 170}));
  ASSERT_TRUE(shows_box(box.moved(40, 20)));
  desk.send("mouseup 1 key Right");
  ASSERT_TRUE(shows_box(box.moved(40 - 36, 20)));
  desk.send("key f");
  ASSERT_TRUE(shows_box(fitted));

  // The minimap has the glider in its middle, so a click to the left of that moves the glider to the right.
  desk.send(desk.move_to({395, 53}) + "click 1");
  EXPECT_TRUE(eventually([&] { return live_box().left > fitted.left + 20; }));
}

TEST_F(ViewerWindow, MakesNoRequestOfTheDisplayForEachMoveOfThePointer) {
  start_with_glider();
  const auto writes = [&] { return desk.run("sed -n 's/^syscw: //p' /proc/$(cat .pid)/io").out; };
  const std::string before = writes();
  if (before.empty()) GTEST_SKIP() << "this kernel does not count a process's writes";
  constexpr int kMoves = 1000;
  std::string moves;
  for (int move = 0; move < kMoves; ++move) moves += desk.move_to({100 + move % 50, 150});
  desk.send_at_once(moves + "key space");
  ASSERT_TRUE(titled("generation 1 "));
  EXPECT_LT(std::stol(writes()) - std::stol(before), kMoves);
}

TEST_F(ViewerWindow, DrawsPastesCopiesAndUndoes) {
  const Point origin = start_with_glider();
  const auto shown = [&] { return cells_shown(origin); };
  const auto at = [&](Point cell) { return desk.move_to(middle_of_cell(origin, cell)); };
  desk.send("key d" + at({-4, 4}) + "mousedown 1" + at({-1, 4}) + "mouseup 1" + at({1, 0}) + "click 1");
  const Cells drawn = draw("......./......O/....OOO/......./OOOO...", {-4, 0});
  ASSERT_TRUE(titled("population 8 - *"));
  EXPECT_TRUE(comes_to(drawn, shown));

  desk.set_clipboard("x = 3, y = 1\n3o!");
  desk.send(at({6, 1}) + "key ctrl+v");
  const auto preview = [&] { return desk.screenshot().at(middle_of_cell(origin, {7, 1})) == dark_theme().paste; };
  ASSERT_TRUE(comes_to(true, preview));
  desk.send("key greater click 1");
  Cells pasted = drawn;
  for (const int y : {0, 1, 2}) pasted.set({6, y});
  EXPECT_TRUE(comes_to(pasted, shown));

  desk.send("keydown shift" + at({0, 0}) + "mousedown 1" + at({6, 2}) + "mouseup 1 keyup shift key ctrl+c");
  ASSERT_TRUE(eventually([&] { return desk.clipboard().find("x = 7") != std::string::npos; }));
  EXPECT_EQ(Cells(*read_pattern(desk.clipboard()).cells), draw("......O/..O...O/OOO...O"));

  desk.send("key Escape ctrl+z ctrl+z ctrl+z");
  ASSERT_TRUE(titled("population 5 - glider"));
  EXPECT_TRUE(comes_to(glider, shown));

  // With an edit back in place, quitting asks first, and saves.
  desk.send("key ctrl+y");
  ASSERT_TRUE(titled("population 9 - *"));
  desk.send("key ctrl+q");
  ASSERT_TRUE(comes_to(Cells(), shown));
  desk.send_at_once("key Return m i n e Return");
  EXPECT_EQ(desk.wait_for_exit().status, 0);
  EXPECT_EQ(Cells(*read_pattern(desk.folder().read("mine.rle")).cells),
            draw(".....O./......O/....OOO/......./OOOO...", {-4, 0}));
}

TEST_F(ViewerWindow, StartsFullscreenAndResizes) {
  desk.start("warplife-view glider --paused");
  ASSERT_TRUE(sized(Desk::kWidth, Desk::kHeight));
  const Rect full = Rect::at({Desk::kWidth / 2 - 30, 260}, 59, 59);
  ASSERT_TRUE(shows_box(full));
  desk.send("key Escape");
  ASSERT_TRUE(sized(Desk::kWidth * 4 / 5, Desk::kHeight * 4 / 5));
  ASSERT_TRUE(shows_box(Rect::at({Desk::kWidth * 2 / 5 - 27, 201}, 53, 53)));
  desk.resize(500, 400);
  ASSERT_TRUE(sized(500, 400));
  EXPECT_TRUE(shows_box(Rect::at({231, 149}, 38, 38)));
  desk.send("key F11");
  ASSERT_TRUE(sized(Desk::kWidth, Desk::kHeight));
  EXPECT_TRUE(shows_box(full));
  desk.send("key F11");
  EXPECT_TRUE(sized(500, 400));
}

TEST_F(ViewerWindow, GoesForwardAMillionGenerationsAndBack) {
  desk.start(std::string(kSmallViewer) + "gosper-gun");
  const Rect start = await_cells(36, 9, 10);
  desk.send_at_once("key g 1 e 6 Return");
  ASSERT_TRUE(titled("generation 1000000 - population 166713 "));
  desk.send("key b");
  ASSERT_TRUE(titled("generation 999999 - population 166707 "));
  EXPECT_TRUE(eventually([&] { return live_box().height() > start.height(); }));

  // The middle of the scrubber, and then past its left end.
  desk.send(desk.move_to({240, 300}) + "mousedown 1");
  ASSERT_TRUE(titled("generation 50"));
  desk.send(desk.move_to({5, 300}) + "mouseup 1");
  ASSERT_TRUE(titled("generation 0 - population 36 "));
  EXPECT_TRUE(shows_box(start));
  desk.send("key g");
  type_line("+1,000,000");
  EXPECT_TRUE(titled("generation 1000000 - population 166713 "));
}

TEST_F(ViewerWindow, OpensBoardsEveryWay) {
  start_with_glider();
  desk.folder().write("a b.cells", "OOO\n");
  desk.drop({desk.folder() / "a%20b.cells"});
  ASSERT_TRUE(titled("population 3 - a b.cells"));

  desk.folder().write("bad.rle", "x = 1, y = 1, rule = NoSuchRule\no!");
  desk.drop({desk.folder() / "bad.rle"});
  EXPECT_TRUE(shows_error());
  EXPECT_TRUE(titled("population 3 - a b.cells"));

  desk.send("key p");
  type_line("pulsar");
  ASSERT_TRUE(titled("population 48 - Pulsar"));
  desk.send("key ctrl+n");
  type_line("64x32");
  ASSERT_TRUE(titled(fmt::format("population {} - Soup 64x32",
                                 reference_soup(Rect::centred(64, 32), {}).census().population.get_str())));
  EXPECT_TRUE(comes_to(dark_theme().outside, [&] { return desk.screenshot().at({250, 30}); }));
  desk.send("key ctrl+o");
  type_line("glider.rle");
  ASSERT_TRUE(titled("population 5 - glider.rle"));

  // A rule that is refused leaves its dialog open to be put right.
  desk.send("key r");
  type_line("B9/S");
  desk.send("key ctrl+a");
  type_line("Seeds");
  desk.send("key space");
  EXPECT_TRUE(titled(fmt::format("generation 1 - population {} ",
                                 reference_advance(glider, Rule::parse("B2/S"), {}, 1).census().population.get_str())));
}

TEST_F(ViewerWindow, ShowsTrailsThemesAndALoneGliderAndSavesAScreenshot) {
  const Point origin = start_with_glider();
  const auto colour_at = [&](Point cell) { return desk.screenshot().at(middle_of_cell(origin, cell)); };
  desk.send("key space");
  EXPECT_TRUE(eventually([&] { return colour_at({1, 0}).b > colour_at({1, 0}).g + 50; }));
  desk.send("key w");
  EXPECT_TRUE(comes_to(dark_theme().background, [&] { return colour_at({1, 0}); }));
  desk.send("key c");
  const Theme& light = find_theme("light");
  EXPECT_TRUE(comes_to(light.ramp.back(), [&] { return colour_at({1, 2}); }));

  desk.send(desk.move_to({origin.x + 20, origin.y + 20}) + "key h key --repeat 40 --delay 1 bracketleft");
  EXPECT_TRUE(eventually([&] {
    const Rect mark = desk.screenshot().box_of([&](Rgb colour) { return colour != light.background; });
    return !mark.empty() && mark.width() <= 8 && mark.height() <= 8;
  }));
  desk.send("key F12");
  EXPECT_TRUE(eventually([&] { return desk.folder().read("warplife-1.png").starts_with("\x89PNG"); }));
}

TEST_F(ViewerWindow, AJumpLeavesNoTrailAndSavingOffersTheFilesName) {
  desk.folder().write("My ship.rle", "#N Glider\nx = 3, y = 3\nbo$2bo$3o!");
  desk.start(std::string(kSmallViewer) + "'My ship.rle'");
  const Rect box = await_cells(3, 3);
  desk.send_at_once("key g 1 2 Return");
  constexpr int kFlown = 3 * kFitted;
  ASSERT_TRUE(shows_box(box.moved(kFlown, kFlown)));
  const auto first_cell = [&] { return desk.screenshot().at(middle_of_cell({box.left, box.top}, {1, 0})); };
  EXPECT_TRUE(comes_to(dark_theme().background, first_cell));

  // The second Enter agrees to replace the file.
  desk.send_at_once("key ctrl+s Return Return");
  EXPECT_TRUE(eventually([&] { return read_pattern(desk.folder().read("My ship.rle")).generation == 12; }));
}

TEST_F(ViewerWindow, ShowsTextOfAnyLength) {
  const std::string line(17'000, 'w');
  desk.folder().write("long.rle", fmt::format("#N {0}\n#O {0}\n#C {0}\nx = 3, y = 3\nbo$2bo$3o!", line));
  desk.start(std::string(kSmallViewer) + "long.rle");
  const Rect box = await_cells(3, 3);
  desk.send("key i");
  ASSERT_TRUE(comes_to(true, [&] { return live_box() != box; }));
  desk.send("key Escape space");
  EXPECT_TRUE(titled("generation 1 "));
}

TEST_F(ViewerWindow, PaintsTheSamePixelsThroughInteropAsOnTheCpu) {
  Desk other;
  for (const auto& [at, backend] : {std::pair{&desk, "cuda"}, {&other, "cpu"}}) {
    at->start(
        fmt::format("warplife-view-emulated --size 400x300 --paused --json --soup 900x700 --backend {}", backend));
    at->send("key w h space");
    ASSERT_TRUE(eventually([&] { return at->title().find("generation 1 ") != std::string::npos; }));
    at->resize(420, 330);
  }
  // The soup is fitted to the new size once it reaches this far down. Its top is under the message about the panels.
  EXPECT_TRUE(comes_to(true, [&] {
    const Screenshot shot = desk.screenshot();
    const Rect soup = shot.box_of([](Rgb colour) { return colour != dark_theme().background; });
    const auto lower = std::views::drop(200 * 420);
    const Screenshot reference = other.screenshot();
    return soup.bottom > 310 && soup.bottom < 325 && std::ranges::equal(shot.pixels | lower, reference.pixels | lower);
  }));
  for (const auto& [at, painting] : {std::pair{&desk, "CUDA-GL interop"}, {&other, "painted on the CPU"}}) {
    at->send("key ctrl+q");
    const Finished finished = at->wait_for_exit();
    EXPECT_NE(finished.out.find(painting), std::string::npos) << finished;
  }
}

TEST_F(ViewerWindow, DrawsStatesAsHexagonsUnderThePointerThroughInterop) {
  const auto pixels_in = [&](std::uint32_t colour) {
    // Clear of the minimap and the palette, which have these colours too.
    return desk.screenshot().box_of([colour](Rgb seen) { return seen == Rgb::hex(colour); }, {0, 0, 330, 360});
  };
  desk.start("warplife-view-emulated --backend cuda --size 480x360 --paused --rule 34/2/3H");
  const Point pointer{200, 150};
  desk.send(desk.move_to(pointer) + "key period click 1");
  ASSERT_TRUE(titled("population 1 "));
  desk.send("key m");
  EXPECT_TRUE(eventually([&] { return pixels_in(0xFFFF00).grown(2).contains(pointer); }));

  // A hexagon is taller than it is wide, and leaves the corners of its box empty.
  desk.send("key bracketright bracketright bracketright");
  EXPECT_TRUE(eventually([&] {
    const Rect box = pixels_in(0xFFFF00);
    return box.height() > 70 && box.height() > box.width() + 6 &&
           desk.screenshot().at({box.left + 3, box.top + 3}) == dark_theme().background;
  }));
  desk.send("key comma" + desk.move_to({100, 200}) + "click 1");
  ASSERT_TRUE(titled("population 2 "));
  EXPECT_TRUE(eventually([&] { return pixels_in(0xFF0000).grown(2).contains({100, 200}); }));
}

TEST_F(ViewerWindow, ShowsAnErrorInTheWindowWhenAFileManagerStartedIt) {
  desk.start("DESKTOP_STARTUP_ID=1 warplife-view missing.rle --paused");
  ASSERT_TRUE(sized(Desk::kWidth, Desk::kHeight));
  EXPECT_TRUE(shows_error());
  // The board is drawn right down to the bottom of the enlarged window.
  EXPECT_TRUE(
      comes_to(true, [&] { return desk.screenshot().box_of([](Rgb colour) { return colour == Rgb{}; }).empty(); }));
  desk.send("key ctrl+q");
  EXPECT_EQ(desk.wait_for_exit().status, 0);
}

TEST_F(ViewerWindow, SaysWhyItCannotStart) {
  const auto expect_refusal = [&](const std::string& command, int status, const std::string& words) {
    const Finished finished = desk.run(command);
    EXPECT_EQ(finished.status, status) << finished;
    EXPECT_NE(finished.err.find(words), std::string::npos) << finished;
  };
  expect_refusal("env -u DISPLAY XDG_RUNTIME_DIR=$PWD warplife-view glider", 3, "no display");
  expect_refusal("MESA_GL_VERSION_OVERRIDE=3.1 warplife-view glider", 3, "OpenGL 3.3");
  expect_refusal("warplife-view missing.rle", 2, "missing.rle");
}

}  // namespace
}  // namespace wl

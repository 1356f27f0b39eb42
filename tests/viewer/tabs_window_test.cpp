// Tabs, parts, notes, and what outlasts the window, by real keys and mouse.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "host/io/formats/read.hpp"
#include "tests/support/reference.hpp"
#include "tests/viewer/viewer_window.hpp"

namespace wl {
namespace {

class TabsWindow : public ViewerWindow {
 protected:
  void start(const std::string& arguments) { desk.start("warplife-view --size 640x400 --paused " + arguments); }

  /// Waits for a paste to float, and puts it down at `place`.
  void put_down(Point place) {
    desk.send(desk.move_to(place));
    const auto is_paste = [](Rgb colour) { return colour == dark_theme().paste; };
    ASSERT_TRUE(
        eventually([&] { return !desk.screenshot().box_of(is_paste, Rect::at(place, 1, 1).grown(30)).empty(); }));
    desk.send("click 1");
  }

  /// Those of the copies that would come back after a crash, in rising order.
  [[nodiscard]] std::vector<BigInt> kept_populations() const {
    std::vector<BigInt> populations;
    std::error_code absent;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(recovery, absent)) {
      if (entry.path().extension() == ".wlife")
        populations.push_back(open_pattern(entry.path()).cells->census().population);
    }
    std::sort(populations.begin(), populations.end());
    return populations;
  }

  const std::string recovery = desk.folder() / ".state/warplife/recovery";
};

TEST_F(TabsWindow, EditsInEveryTabComeBackAfterAKill) {
  start("glider");
  desk.send("key d" + desk.move_to({200, 150}) + "click 1");
  ASSERT_TRUE(titled("population 6 - *"));
  desk.send_at_once("key ctrl+t" + desk.move_to({200, 150}) + "click 1" + desk.move_to({300, 150}) + "click 1");
  ASSERT_TRUE(titled("population 2 - *Untitled"));
  ASSERT_TRUE(eventually([&] { return kept_populations() == std::vector<BigInt>{2, 6}; }));
  ASSERT_EQ(desk.run("kill -9 $(cat .pid)").status, 0);
  ASSERT_EQ(desk.wait_for_exit().status, -SIGKILL);

  start("");
  ASSERT_TRUE(titled("population 6 - *Glider (edited)"));
  desk.send_at_once("key ctrl+q Return a Return");
  ASSERT_TRUE(titled("population 2 - *Untitled"));
  desk.send("key d");
  EXPECT_EQ(desk.wait_for_exit().status, 0);
  EXPECT_EQ(read_pattern(desk.folder().read("a.rle")).cells->census().population, 6);
  EXPECT_TRUE(std::filesystem::is_empty(recovery));
}

TEST_F(TabsWindow, CellsGoBetweenTabsAndAPartIsKept) {
  start("acorn");
  desk.send("key ctrl+c");
  ASSERT_TRUE(eventually([&] { return desk.clipboard().find("x = 7") != std::string::npos; }));
  desk.send_at_once("key ctrl+t ctrl+v");
  put_down({320, 150});
  ASSERT_TRUE(titled("population 7 - *Untitled"));
  desk.send_at_once("key ctrl+p b l o c k Return");
  put_down({200, 150});
  ASSERT_TRUE(titled("population 11 - *Untitled"));
  desk.send("keydown shift" + desk.move_to({120, 100}) + "mousedown 1" + desk.move_to({420, 200}) +
            "mouseup 1 keyup shift");
  desk.send_at_once("key ctrl+shift+p p a i r Return");
  const auto part = [&] { return desk.folder().read(".data/warplife/parts/pair.rle"); };
  ASSERT_TRUE(eventually([&] { return !part().empty(); }));
  EXPECT_EQ(read_pattern(part()).cells->census().population, 11);

  // The strip's first tab.
  desk.send(desk.move_to({230, 20}) + "click 1");
  ASSERT_TRUE(titled("population 7 - Acorn"));
  desk.send_at_once("key ctrl+t ctrl+p p a i r Return");
  put_down({320, 150});
  ASSERT_TRUE(titled("population 11 - *Untitled"));
  desk.send_at_once("key ctrl+w d");
  desk.send_at_once("key ctrl+Tab");
  EXPECT_TRUE(titled("population 7 - Acorn"));
}

TEST_F(TabsWindow, EachOfSeveralDroppedFilesGetsATab) {
  start("glider");
  desk.folder().write("three.cells", "OOO\n");
  desk.folder().write("bad.rle", "x = 1, y = 1, rule = NoSuchRule\no!");
  desk.folder().write("four.cells", "OOOO\n");
  desk.drop({desk.folder() / "three.cells", desk.folder() / "bad.rle", desk.folder() / "four.cells"});
  ASSERT_TRUE(titled("population 4 - four.cells"));
  EXPECT_TRUE(shows_error());
  for (const char* name : {"- Glider", "- three.cells", "- four.cells"}) {
    desk.send("key ctrl+Tab");
    ASSERT_TRUE(titled(name));
  }
}

TEST_F(TabsWindow, ADoubleClickOnAPartDoesNotReachTheBoard) {
  start("--rule Life");
  // The pen is in hand, so the second click would either draw or put the part down.
  desk.send_at_once("key ctrl+p type --args 1 beehive" + desk.move_to({110, 110}) + "click --repeat 2 --delay 1 1");
  put_down({320, 150});
  EXPECT_TRUE(titled("population 6 "));
}

TEST_F(TabsWindow, NotesAreEditedAndTheWindowIsRemembered) {
  start("glider");
  desk.send_at_once("key ctrl+i M e Tab A n Tab ctrl+a a Return b ctrl+Return");
  ASSERT_TRUE(titled("*Me"));
  desk.send_at_once("key ctrl+s m Return");
  ASSERT_TRUE(eventually([&] { return !desk.folder().read("m.rle").empty(); }));
  EXPECT_EQ(read_pattern(desk.folder().read("m.rle")).notes, (Notes{"Me", "An", {"a", "b"}}));

  const auto shows = [&](int width, const char* theme) {
    return eventually([&] {
      const Screenshot shot = desk.screenshot();
      return shot.width == width && shot.at({100, 200}) == find_theme(theme).background;
    });
  };
  const auto restart = [&](const std::string& flags) {
    desk.send("key ctrl+q");
    ASSERT_EQ(desk.wait_for_exit().status, 0);
    desk.start("warplife-view glider --paused " + flags);
  };
  desk.resize(500, 400);
  desk.send("key c l");
  ASSERT_TRUE(shows(500, "light"));
  restart("--theme dark --size 420x320");
  desk.send("key l");
  EXPECT_TRUE(shows(420, "dark"));
  restart("--windowed");
  desk.send("key l");
  EXPECT_TRUE(shows(500, "light"));
  desk.send("key ctrl+shift+t");
  type_line("m.rle");
  ASSERT_TRUE(titled("- Me"));
  desk.send("key ctrl+w");
  EXPECT_TRUE(titled("- Glider"));
}

}  // namespace
}  // namespace wl

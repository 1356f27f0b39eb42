// What becomes of keys and clicks while a tab is slow to open.
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>

#include "tests/viewer/viewer_window.hpp"

namespace wl {
namespace {

/// Two files are dropped on a glider. The first is a pipe, and so takes as long to open as the test likes.
class BusyWindow : public ViewerWindow {
 protected:
  static constexpr Point kOnBoard{200, 150};
  static constexpr Point kStopLink{352, 116};

  void SetUp() override {
    ASSERT_EQ(mkfifo((desk.folder() / "slow.rle").c_str(), 0600), 0);
    desk.folder().write("three.cells", "OOO\n");
    desk.start("warplife-view --size 640x400 --paused glider");
  }

  /// The viewer gets `sent_ahead` before it can say that it is busy.
  testing::AssertionResult begin_opening(const std::string& sent_ahead = "") {
    desk.drop({desk.folder() / "slow.rle", desk.folder() / "three.cells"}, sent_ahead);
    pipe_.open(desk.folder() / "slow.rle");
    return comes_to(true, [&] { return shows_hourglass(); });
  }

  void finish_opening() {
    pipe_ << "2o$2o!";
    pipe_.close();
  }

  [[nodiscard]] bool shows_hourglass() const {
    const auto is_accent = [](Rgb colour) { return colour.g > 150 && colour.r < 100; };
    return !desk.screenshot().box_of(is_accent, Rect::at({260, 108}, 16, 16)).empty();
  }

  /// Returns once the viewer has had `commands`, which is when a button lights up under the pointer after them.
  testing::AssertionResult deliver(const std::string& commands) {
    constexpr Point kButtonCorner{610, 332};
    const Rgb unlit = desk.screenshot().at(kButtonCorner);
    desk.send(commands + desk.move_to(kButtonCorner));
    return comes_to(false, [&] { return desk.screenshot().at(kButtonCorner) == unlit; });
  }

  void expect_stopped_by(const std::string& commands) {
    ASSERT_TRUE(begin_opening("key d" + desk.move_to(kOnBoard) + "click 1 key space space"));
    ASSERT_TRUE(deliver(commands));
    finish_opening();
    ASSERT_TRUE(comes_to(false, [&] { return shows_hourglass(); }));
    desk.send("key space");
    EXPECT_TRUE(titled("generation 1 - population 5 - Glider"));
  }

 private:
  std::ofstream pipe_;
};

TEST_F(BusyWindow, KeysAndClicksThatWereSentAheadReachTheNewTab) {
  ASSERT_TRUE(begin_opening("key d" + desk.move_to(kOnBoard) + "click 1"));
  finish_opening();
  EXPECT_TRUE(titled("population 4 - *three.cells"));
}

TEST_F(BusyWindow, AClickUnderTheMessageDrawsNothingAndLosesNoKey) {
  ASSERT_TRUE(begin_opening());
  ASSERT_TRUE(deliver("key d space" + desk.move_to(kOnBoard) + "click 1 key space"));
  finish_opening();
  EXPECT_TRUE(titled("generation 2 - population 3 - three.cells"));
}

TEST_F(BusyWindow, AClickOnTheMessageStopsItAndDropsWhatWaited) {
  expect_stopped_by(desk.move_to(kStopLink) + "click 1");
}

TEST_F(BusyWindow, EscStopsItAndDropsWhatWaited) { expect_stopped_by("key Escape"); }

}  // namespace
}  // namespace wl

// Races between the viewer's main thread and those that work for it.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "host/services/session/session.hpp"
#include "tests/support/process.hpp"

namespace wl {
namespace {

class UnseenWindow final : public Desktop, public FrameTarget {
 public:
  [[nodiscard]] std::string clipboard() const override { return clipboard_; }
  void set_clipboard(const std::string& text) override { clipboard_ = text; }
  [[nodiscard]] bool fullscreen() const override { return false; }
  void set_fullscreen(bool /*fullscreen*/) override {}
  void wake() override {}

  std::string paint(const Backend& board, const View& view) override {
    samples.assign(static_cast<std::size_t>(view.width) * view.height, 0);
    board.paint(view, samples);
    return "memory";
  }

  std::vector<Shade> samples;

 private:
  std::string clipboard_;
};

TEST(Races, ASessionTakesInputWhileItsThreadsWork) {
  using enum Action;
  UnseenWindow window;
  Session session(Document({.soup = Size{64, 64}}, {.threads = 2}), window, window);
  session.set_layout({.size = {80, 60}, .room = {{0, 0}, {80, 60}}, .minimap = {20, 15}});
  double now = 0;
  int frames = 0;
  const auto tick = [&] {
    session.tick(now += 0.05, [&](const Frame& frame) {
      EXPECT_EQ(frame.problem, "");
      EXPECT_EQ(window.samples.size(), static_cast<std::size_t>(frame.view.width) * frame.view.height);
      ++frames;
    });
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  };
  const auto run_for_frames = [&](int count) {
    session.playback().run();
    const int last = frames + count;
    while (frames < last) tick();
  };

  run_for_frames(3);
  for (const Action action : {SelectAll, Copy, Clockwise, Fill, Undo, Redo, GenerationBack, Cut, Undo}) {
    session.perform(action);
    tick();
  }
  session.editor().select({0, 0, 20, 20});
  session.editor().lift("bo$2bo$3o!", "a glider");
  run_for_frames(3);  // With a count and a ghost under way.
  for (const Action action : {NextPhase, Clockwise, NudgeLeft, RunOrPause, NudgeDown, NextPhase, Undo}) {
    session.perform(action);
    tick();
  }
  session.perform(DrawTool);
  session.point(Pixel(10, 10), now);
  session.press(Button::Left, false, now);
  session.point(Pixel(30, 20), now);
  session.release(Button::Left, now);
  session.set_rule(Rule(), Grid::parse("T300,300"));
  session.playback().pause();
  while (!session.settled()) tick();
  EXPECT_TRUE(session.document().modified);

  session.open({.pattern = "gosper-gun"});
  session.discard_edits();
  while (!session.settled()) tick();
  EXPECT_FALSE(session.document().modified);
  for (int i = 0; i < 100; ++i) session.perform(Faster);
  ASSERT_TRUE(session.playback().speed().flat_out());
  run_for_frames(5);  // The session is then destroyed while it runs.
}

TEST(Races, ASessionKeepsItsFilesWhileTabsComeAndGo) {
  using enum Action;
  const Scratch home;
  const UserFiles files{home / "viewer.json", home / "parts", home / "recovery"};
  const auto has_copy = [&] {
    std::error_code changing;
    for (std::filesystem::recursive_directory_iterator at(files.recovery, changing), end; at != end;
         at.increment(changing)) {
      if (at->path().extension() == ".wlife") return true;
    }
    return false;
  };
  // The first ends as in a crash, and the second takes over its tab.
  for (const bool crashes : {true, false}) {
    UnseenWindow window;
    Session session(Document({.pattern = "glider"}, {.threads = 2}), window, window, files);
    session.set_layout({.size = {80, 60}, .room = {{0, 0}, {80, 60}}});
    double now = 0;
    const auto tick_until = [&](const std::function<bool()>& done) {
      ASSERT_TRUE(eventually([&] { return session.tick(now += 1, [](const Frame&) {}), done(); }));
    };
    session.restore_tabs(true);
    if (!crashes) tick_until([&] { return session.document().modified; });
    for (const Action action : {NextTheme, SelectAll, Clockwise, NextTheme, Parts, Escape}) session.perform(action);
    tick_until([&] { return session.settled(); });
    session.save_part("Mine");
    for (const Action action : {NewTab, PreviousTab, NudgeLeft}) {
      session.perform(action);
      tick_until([&] { return session.settled(); });
    }
    tick_until([&] { return has_copy() && session.parts().find("Mine").size() == (crashes ? 1 : 2); });
    if (!crashes) session.finish();
  }
  EXPECT_FALSE(has_copy());
}

TEST(Races, AFolderIsSearchedAndPreviewedWhileTheUserTypes) {
  const Scratch folder;
  std::filesystem::create_directory(folder / "more");
  std::vector<std::string> files;
  for (int number = 0; number < 40; ++number) {
    const std::string name = (number % 2 == 0 ? "" : "more/") + std::to_string(number) + ".rle";
    folder.write(name, "#C A blinker\nx = 3, y = 1\n3o!");
    files.push_back(folder / name);
  }
  FileBrowser browser([] {});
  for (auto first = files.begin(); first != files.end() - 8; ++first) {
    if ((first - files.begin()) % 4 == 0) browser.show_folder(folder.path());
    browser.type((first - files.begin()) % 3 == 0 ? "more/" : "blinker");
    browser.previews().want({first, first + 8});
    std::this_thread::sleep_for(std::chrono::microseconds(500));
    browser.collect();
  }
  browser.type("blinker");
  browser.previews().want({files.back()});
  ASSERT_TRUE(eventually([&] { return browser.collect(), !browser.busy() && browser.previews().find(files.back()); }));
  EXPECT_EQ(browser.count(), 40);
  browser.show_folder(folder.path());  // It is then destroyed while both threads work.
  browser.previews().want(files);
}

}  // namespace
}  // namespace wl

// Tabs, a pattern's credit, and stopping a save or an edit.
#include <gmock/gmock.h>

#include "host/io/formats/read.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "tests/services/session/sitting.hpp"
#include "tests/support/process.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Tabs, EachKeepsItsCellsHistorySelectionAndView) {
  Sitting sitting({.pattern = "acorn", .rule = "HighLife"});
  Session& session = sitting.session;
  const Cells acorn = sitting.cells();
  session.playback().go_to(30);
  sitting.perform({Action::DrawTool, Action::ZoomOut, Action::Faster});
  sitting.drag({-12, -9}, {-10, -9});
  sitting.drag({0, 0}, {2, 2}, true);
  sitting.settle();
  const Cells edited = sitting.cells();
  const Camera camera = session.camera();
  const int notch = session.playback().speed().notch();

  sitting.perform({Action::NewTab});
  EXPECT_EQ(sitting.cells(), Cells());
  EXPECT_EQ(sitting.rule(), "B36/S23");
  EXPECT_FALSE(session.editor().selection());
  EXPECT_FALSE(session.document().can_undo);
  sitting.drag({0, 0}, {1, 0});
  sitting.perform({Action::SelectTool, Action::NextTab});
  EXPECT_EQ(session.tool(), Tool::Draw);
  EXPECT_EQ(sitting.cells(), edited);
  EXPECT_EQ(sitting.generation(), 30);
  EXPECT_TRUE(session.camera() == camera);
  EXPECT_EQ(session.playback().speed().notch(), notch);
  EXPECT_EQ(session.editor().selection(), Rect::at({0, 0}, 3, 3));
  sitting.perform({Action::Undo, Action::Undo});
  EXPECT_EQ(sitting.cells(), acorn);

  sitting.perform({Action::PreviousTab});
  EXPECT_EQ(sitting.cells(), draw("OO"));
  sitting.perform({Action::Undo});
  sitting.perform({Action::CloseTab});
  EXPECT_EQ(session.tabs().all().size(), 1);
  sitting.perform({Action::Redo, Action::Redo});
  EXPECT_EQ(sitting.cells(), edited);
}

TEST(Tabs, BringBackEveryKindOfBoard) {
  for (const BoardRequest& request : {BoardRequest{.pattern = "wireworld"},
                                      {.pattern = "langtons-loops"},
                                      {.rule = "B03/S23", .grid = "K40*,30", .soup = Size{30, 30}},
                                      {.pattern = "bosco"}}) {
    Sitting sitting(request);
    sitting.perform({Action::NextGeneration});
    Document untouched(request, {});
    untouched.advance(2);
    for (const Action action : {Action::NewTab, Action::NextTab, Action::NextGeneration}) sitting.perform({action});
    EXPECT_EQ(sitting.last_notice(), "");
    EXPECT_EQ(sitting.cells(), Cells(*untouched.board())) << request.pattern;
  }
  Sitting far({.pattern = "glider"});
  far.session.playback().go_to(BigInt(1) << 80);
  far.settle();
  const Census census = far.session.frame()->census;
  for (const Action action : {Action::NewTab, Action::NextTab}) far.perform({action});
  EXPECT_TRUE(far.session.frame()->census == census);
}

TEST(Tabs, QuittingAsksAboutEachUnsavedOne) {
  const Scratch scratch;
  Sitting sitting({});
  Session& session = sitting.session;
  for (const int length : {1, 2, 3}) {
    sitting.perform({Action::NewTab});
    if (length != 2) sitting.drag({0, 0}, {length - 1, 0});
  }
  for (const bool to_the_end : {false, true}) {
    session.tabs().show(session.tabs().all().back().id);
    sitting.settle();
    sitting.perform({Action::Quit});
    ASSERT_EQ(session.dialog(), Dialog::Unsaved);
    EXPECT_EQ(sitting.cells(), draw("OOO"));
    session.discard_edits();
    sitting.settle();
    ASSERT_EQ(session.dialog(), Dialog::Unsaved);
    EXPECT_EQ(sitting.cells(), draw("O"));
    sitting.perform({to_the_end ? Action::Save : Action::Escape});
    EXPECT_FALSE(session.quitting());
  }
  session.save(scratch / "a.rle");
  sitting.settle();
  EXPECT_TRUE(session.quitting());
  EXPECT_EQ(Cells(*open_pattern(scratch / "a.rle").cells), draw("O"));
  EXPECT_THAT(session.settings().recent_files, ElementsAre(scratch / "a.rle"));
  EXPECT_EQ(session.settings().folder, scratch.path());
}

TEST(Tabs, ClosingOneBehindShowsItIfItIsUnsaved) {
  Sitting sitting({.pattern = "glider"});
  Session& session = sitting.session;
  sitting.perform({Action::NewTab});
  sitting.drag({0, 0}, {1, 0});
  sitting.perform({Action::NewTab});
  session.close_tab(session.tabs().all().front().id);
  sitting.settle();
  EXPECT_EQ(session.dialog(), Dialog::None);
  session.close_tab(session.tabs().all().front().id);
  sitting.settle();
  ASSERT_EQ(session.dialog(), Dialog::Unsaved);
  EXPECT_EQ(sitting.cells(), draw("OO"));
  session.discard_edits();
  sitting.settle();
  sitting.perform({Action::CloseTab});
  EXPECT_EQ(sitting.last_notice(), "This is the only tab");
  EXPECT_EQ(sitting.cells(), Cells());
}

TEST(Tabs, AFileOpensInANewOneWithNoQuestion) {
  Sitting sitting({});
  Session& session = sitting.session;
  sitting.perform({Action::DrawTool});
  sitting.drag({0, 0}, {1, 0});
  for (const char* pattern : {"missing.rle", "acorn"}) {
    sitting.perform({Action::OpenInTab});
    ASSERT_EQ(session.dialog(), Dialog::Open);
    session.open({.pattern = pattern});
    sitting.settle();
  }
  EXPECT_THAT(sitting.last_notice(), HasSubstr("missing.rle"));
  EXPECT_EQ(session.tabs().all().size(), 2);
  EXPECT_EQ(session.document().name, "Acorn");
  sitting.perform({Action::NextTab});
  EXPECT_EQ(sitting.cells(), draw("OO"));
}

TEST(Tabs, ShareOneMemoryLimit) {
  const BoardRequest soup{.grid = "torus", .soup = Size{2048, 2048}};
  const std::uint64_t board = Document(soup, {.kind = BackendKind::Cpu}).board()->usage().memory;
  constexpr std::uint64_t kPacked = 2048 * 2048 / 8;
  Sitting sitting(soup, {.kind = BackendKind::Cpu, .max_memory = board + kPacked / 2});
  Session& session = sitting.session;
  sitting.perform({Action::NewTab});
  ASSERT_EQ(session.tabs().all().size(), 2) << sitting.last_notice();
  session.open(soup);
  sitting.settle();
  EXPECT_THAT(sitting.last_notice(), HasSubstr("MiB"));
  EXPECT_EQ(sitting.cells(), Cells());

  session.close_tab(session.tabs().all().front().id);
  session.open(soup);
  sitting.settle();
  EXPECT_GT(session.frame()->census.population, 2'000'000);
}

TEST(Credit, AnEditedPatternIsBasedOnItsSourceAndNotItsAuthorsWork) {
  const Scratch scratch;
  Document document({.pattern = "gosper-gun"}, {});
  const Notes original = *document.state().notes;
  const auto saved = [&](Document& which) {
    which.save(scratch / "a.rle");
    return open_pattern(scratch / "a.rle").notes;
  };
  document.advance(30);
  EXPECT_EQ(saved(document), original);
  document.draw(draw("OO/OO", {50, 0}), 1, false);
  const Notes edited{.name = "Gosper glider gun (edited)",
                     .comments = {"Based on Gosper glider gun, by Bill Gosper, 1970.",
                                  "The comments below are about the original.", original.comments.at(0)}};
  EXPECT_EQ(saved(document), edited);
  EXPECT_EQ(read_pattern(document.text_of(Rect::centred(200, 200), true)).notes, edited);

  Document again({.pattern = scratch / "a.rle"}, {});
  again.draw(draw("OO/OO", {60, 0}), 1, false);
  EXPECT_EQ(saved(again), edited);
  document.undo();
  EXPECT_EQ(saved(document), original);
}

TEST(Credit, TheUsersOwnWordsStand) {
  Document document({.pattern = "gosper-gun"}, {});
  document.set_notes({.name = "Mine", .author = "Ann"});
  EXPECT_TRUE(document.state().modified);
  EXPECT_EQ(document.state().name, "Mine");
  document.draw(draw("O", {50, 0}), 1, false);
  EXPECT_EQ(document.state().notes->author, "Ann");
  EXPECT_THAT(document.state().notes->comments, testing::Contains(HasSubstr("by Bill Gosper")));
  document.set_notes({.name = "Mine", .author = "Ann"});
  document.draw(draw("O", {60, 0}), 1, false);
  EXPECT_THAT(document.state().notes->comments, ElementsAre());

  for (const char* user : {"Ann", "Bob"}) {
    Document signed_by_ann({.text = "#N Mine\n#O Ann\nx = 1, y = 1\no!"}, {});
    signed_by_ann.set_user(user);
    signed_by_ann.draw(draw("O", {50, 0}), 1, false);
    EXPECT_EQ(signed_by_ann.state().notes->author == "Ann", user == std::string("Ann"));
  }
}

TEST(Credit, WhatTheUserHasSignedStaysTheirsOnlyIfTheySaySo) {
  for (const bool is_user : {false, true}) {
    Sitting sitting({});
    sitting.session.set_notes({.author = " Ann "}, is_user);
    sitting.session.open_in_tab({.text = "#O Ann\nx = 1, y = 1\no!"});
    sitting.settle();
    sitting.paste("3o!", {0, 4});
    EXPECT_EQ(sitting.session.document().notes->author, is_user ? "Ann" : "");
  }
}

TEST(Credit, TheUsersTextStaysTextInEveryFormat) {
  const Scratch scratch;
  Sitting sitting({.pattern = "glider"});
  const Notes typed{
      .name = "x = 1, y = 1\n3o! \u6ED1\u7FD4\u673A {} %s",
      .author = "#R 23/36\r",
      .comments = comments_of_text("x = 2, y = 2, rule = B36/S23\nOOO\n\n#P 5 5\nRule: B2/S\nCXRLE Pos=9,9 Gen=7\n"
                                   "#CXRLE Pos=9,9 Gen=7\nXRLE Gen=3\nName: other\n  @RULE Life\n<pre>&amp;</pre>\n"
                                   "[M2]\n#Life 1.06\n1 1\n\n")};
  sitting.session.set_notes(typed, false);
  for (const std::string extension : {"rle", "mc", "cells", "lif", "wlife", "rle.gz"}) {
    SCOPED_TRACE(extension);
    sitting.session.save(scratch / ("a." + extension));
    sitting.settle();
    const Pattern saved = open_pattern(scratch / ("a." + extension));
    EXPECT_EQ(Cells(*saved.cells), sitting.cells());
    EXPECT_EQ(saved.rule, Rule());
    EXPECT_EQ(saved.generation, 0);
    EXPECT_EQ(saved.notes.name, "x = 1, y = 1 3o! \u6ED1\u7FD4\u673A {} %s");
    EXPECT_EQ(saved.notes.author, "#R 23/36");
    EXPECT_EQ(saved.notes.comments, typed.comments);
  }
}

/// Requests a stop when it has been read a given number of times, which a timeline does around each edit.
class StoppingClock final : public TimeSource {
 public:
  [[nodiscard]] std::chrono::steady_clock::time_point now() const override {
    if (--readings_left == 0) stop.request_stop();
    return {};
  }

  [[nodiscard]] std::chrono::nanoseconds thread_time() const override { return {}; }

  mutable std::atomic<std::int64_t> readings_left = 0;
  mutable std::stop_source stop;
};

TEST(Stopping, AnEditLeavesTheBoardItsPastAndItsFuture) {
  const Rect region = Rect::centred(150, 70);
  const std::vector<std::function<void(Document&)>> edits{
      [&](Document& document) { document.clear(region); },
      [&](Document& document) { document.fill(region, soup_recipe(5, 0.3)); },
      [&](Document& document) { document.turn(region, Turn::Clockwise); },
      [&](Document& document) { document.paste({reference_soup({0, 0, 90, 90}, {}), 90, 90}, {-20, -20}); },
      [&](Document& document) { document.set_rule(Rule::parse("B36/S23"), Grid::parse("T64,64")); }};
  for (const auto& edit : edits) {
    int stopped = 0;
    for (bool ended = false; !ended;) {
      StoppingClock clock;
      Document document({.soup = Size{100, 100}}, {.kind = BackendKind::Cpu, .threads = 1, .clock = &clock});
      document.advance(4);
      document.draw(draw("OO/OO", {70, 70}), 1, false);
      const Cells future(*document.board());
      document.go_to(2);
      const Cells present(*document.board());
      clock.readings_left = stopped + 1;
      document.set_stop(clock.stop.get_token());
      try {
        edit(document);
        ended = true;
      } catch (const Interrupted&) {
        ++stopped;
        EXPECT_EQ(Cells(*document.board()), present);
        EXPECT_EQ(document.board()->rule(), Rule());
        EXPECT_THAT(document.take_warnings(), ElementsAre());
        document.go_to(4);
        EXPECT_EQ(Cells(*document.board()), future);
        document.go_to(2);
        EXPECT_EQ(Cells(*document.board()), present);
      }
    }
    EXPECT_GE(stopped, 2) << &edit - edits.data();
  }
}

TEST(Stopping, EscapeEndsASlowSaveAndKeepsTheOldFile) {
  const Scratch scratch;
  scratch.write("a.rle", "old");
  Sitting sitting({.pattern = "glider"});
  sitting.perform({Action::DrawTool});
  sitting.drag({5, 5}, {6, 5});
  sitting.perform({Action::Quit, Action::Save});
  {
    // The save cannot end while the board is held.
    const auto board = sitting.session.document().timeline->board();
    const auto held = board->hold();
    sitting.session.save(scratch / "a.rle");
    sitting.tick();
    sitting.now += 1;
    sitting.tick();
    ASSERT_NE(sitting.session.slow_job(), nullptr);
    sitting.session.perform(Action::Escape);
  }
  sitting.settle();
  EXPECT_EQ(sitting.last_notice(), "Saving was stopped, and changed nothing");
  EXPECT_EQ(scratch.read("a.rle"), "old");
  EXPECT_THAT(scratch.names(), ElementsAre("a.rle"));
  EXPECT_TRUE(sitting.session.document().modified);
  EXPECT_FALSE(sitting.session.quitting());
}

}  // namespace
}  // namespace wl

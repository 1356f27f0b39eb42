// Building patterns: moving and stepping cells, the ways to paste, shapes and the size of a step.
#include <gmock/gmock.h>

#include <random>

#include "host/base/error.hpp"
#include "host/io/formats/read.hpp"
#include "tests/services/session/sitting.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

constexpr const char* kGliderText = "x = 3, y = 3\nbo$2bo$3o!";

Cells overlaid(Cells under, const Cells& over) {
  under.add(over);
  return under;
}

/// Golly's four ways to paste, for one cell.
State pasted_state(PasteMode mode, State under, State over, int states) {
  switch (mode) {
    case PasteMode::Or:
      return over != 0 ? over : under;
    case PasteMode::Xor:
      return (under ^ over) < states ? static_cast<State>(under ^ over) : under;
    case PasteMode::And:
      return under == over ? under : State{0};
    case PasteMode::Copy:
      break;
  }
  return over;
}

TEST(Building, EachPasteModeIsRightInEveryStateAndIsOneUndoStep) {
  std::mt19937 random(18);
  for (const char* name : {"B3/S23", "WireWorld", "LifeHistory", "345/2/5"}) {
    for (const BackendKind kind : {BackendKind::Cpu, BackendKind::HashLife}) {
      Document document({.rule = name}, {.kind = kind});
      const Rule rule = document.board()->rule();
      const int states = rule.shape().states;
      const auto scribble = [&](std::int64_t width, std::int64_t height) {
        Clip clip{{}, width, height};
        for (std::int64_t cell = 0; cell < width * height; ++cell) {
          clip.cells.set_state({cell % width, cell / width}, static_cast<State>(random() % states));
        }
        return clip;
      };
      document.paste(scribble(90, 20), {-70, -10}, rule);
      const Cells before(*document.board());
      for (const PasteMode mode : kPasteModes) {
        const Clip clip = scribble(100, 9);
        const Point corner{-20, -4};
        Cells expected = before;
        for (int y = 0; y < clip.height; ++y) {
          for (int x = 0; x < clip.width; ++x) {
            const Point cell{corner.x + x, corner.y + y};
            expected.set_state(cell, pasted_state(mode, before.state(cell), clip.cells.state({x, y}), states));
          }
        }
        document.paste(clip, corner, rule, mode);
        EXPECT_EQ(Cells(*document.board()), expected) << name << " by " << name_of(mode);
        document.undo();
        EXPECT_EQ(Cells(*document.board()), before) << name << " by " << name_of(mode);
      }
    }
  }
}

TEST(Building, DraggingASelectionIsOneEditWhichEscCancels) {
  Sitting sitting({.text = "x = 9, y = 3\nbo5b2o$2bo4b2o$3o!"});
  Session& session = sitting.session;
  const Cells before = sitting.cells();
  const Cells glider = draw(".O./..O/OOO");
  const Cells block = draw("OO/OO", {7, 0});
  sitting.drag({0, 0}, {2, 2}, true);
  sitting.point_at({1, 1});
  session.press(Button::Left, false, 0);
  sitting.point_at({2, 4});
  sitting.point_at({3, 5});
  sitting.settle();
  EXPECT_EQ(sitting.cells(), before);
  ASSERT_TRUE(session.placed_floating());
  EXPECT_EQ(session.placed_floating()->place, (Rect{2, 4, 5, 7}));
  const PlacedClip& ghost = session.ghost().picture()->cells;
  EXPECT_EQ(ghost.clip.cells.moved(ghost.corner.x, ghost.corner.y),
            Cells(reference_advance(overlaid(block, glider.moved(2, 4)), {}, {}, session.ghost().lead()),
                  narrowed_cells(session.camera().view())));
  session.release(Button::Left, 0);
  sitting.settle();
  EXPECT_EQ(sitting.cells(), overlaid(block, glider.moved(2, 4)));
  EXPECT_EQ(session.editor().selection(), (Rect{2, 4, 5, 7}));
  EXPECT_FALSE(session.placed_floating());

  sitting.perform({Action::Undo});
  EXPECT_EQ(sitting.cells(), before);
  EXPECT_EQ(session.editor().selection(), (Rect{0, 0, 3, 3}));

  sitting.point_at({1, 1});
  session.press(Button::Left, false, 0);
  sitting.point_at({4, 4});
  sitting.perform({Action::Escape});
  session.release(Button::Left, 0);
  sitting.settle();
  EXPECT_EQ(sitting.cells(), before);
  EXPECT_EQ(session.editor().selection(), (Rect{0, 0, 3, 3}));
}

TEST(Building, ASelectionThatFillsTheWindowIsNotDragged) {
  Sitting sitting({.text = kGliderText});
  const Cells before = sitting.cells();
  const Camera camera = sitting.session.camera();
  sitting.session.editor().select({-500, -500, 500, 500});
  sitting.drag({0, 0}, {3, 0});
  sitting.settle();
  EXPECT_EQ(sitting.cells(), before);
  EXPECT_NE(sitting.session.camera(), camera);
}

TEST(Building, NudgesPassOverOtherCellsAndStopAtTheEdge) {
  using enum Action;
  Sitting sitting({.text = "#CXRLE Pos=-2,0\nx = 4, y = 1, rule = WireWorld:P10,10\nAB.C!"});
  sitting.session.editor().select({-2, 0, 0, 1});
  sitting.perform({NudgeRight, NudgeRight});
  EXPECT_EQ(sitting.cells(), draw("AB"));
  sitting.perform({NudgeRight, Undo, NudgeRight, NudgeRight, NudgeDown, NudgeUp});
  EXPECT_EQ(sitting.cells(), draw("CAB", {1, 0}));
  sitting.perform({NudgeRight, NudgeRight});
  EXPECT_EQ(sitting.cells(), draw("C.AB", {1, 0}));
  EXPECT_EQ(sitting.last_notice(), "that would take the selection off the grid");
  sitting.perform({Undo, Undo, Redo, NudgeLeft});
  EXPECT_EQ(sitting.cells(), draw("AB", {1, 0}));
}

TEST(Building, ASelectionStepsByItselfBothWays) {
  Sitting sitting({.text = "x = 5, y = 3\nbo2bo$2bobo$3obo!"});
  const Cells glider = draw(".O./..O/OOO");
  const Cells blinker = draw("O/O/O", {4, 0});
  sitting.session.editor().select({-1, -1, 4, 4});
  for (int generation = 1; generation <= 14; ++generation) {
    sitting.perform({Action::NextPhase});
    ASSERT_EQ(sitting.cells(), overlaid(blinker, reference_advance(glider, {}, {}, generation))) << generation;
  }
  for (int generation = 13; generation >= -6; --generation) {
    sitting.perform({Action::PreviousPhase});
    ASSERT_EQ(sitting.cells(), overlaid(blinker, reference_advance(glider.moved(-2, -2), {}, {}, generation + 8)));
  }
  EXPECT_EQ(sitting.generation(), 0);
  sitting.perform({Action::Undo, Action::Undo});
  EXPECT_EQ(sitting.cells(), overlaid(blinker, glider.moved(-1, -1)));
  EXPECT_EQ(sitting.session.editor().selection(), (Rect{-2, -2, 3, 3}));
}

TEST(Building, CellsThatDoNotRepeatStepBackOnlyToWhereTheyBegan) {
  using enum Action;
  Sitting sitting({.text = "x = 2, y = 1\n2o!"});
  sitting.perform({SelectAll, NextPhase});
  EXPECT_EQ(sitting.cells(), Cells());
  sitting.perform({PreviousPhase, PreviousPhase});
  EXPECT_EQ(sitting.cells(), draw("OO"));
  EXPECT_THAT(sitting.last_notice(), testing::HasSubstr("cannot be stepped back"));
}

TEST(Building, SteppingFollowsEveryKindOfRule) {
  for (const char* name :
       {"B36/S23", "345/2/4", "B2/S34H", "B013/S23", "R1,C2,S3-5,B4-5,NL", "R2,C0,M1,S5..9,B6..8,NM"}) {
    Sitting sitting({.rule = name, .soup = Size{12, 12}});
    const Rule rule = sitting.session.frame()->rule;
    sitting.session.editor().select({-7, -6, 6, 6});
    const Cells soup = sitting.cells();
    sitting.perform({Action::NextPhase, Action::NextPhase, Action::NextPhase, Action::PreviousPhase});
    EXPECT_EQ(sitting.cells(), reference_advance(soup, rule, {}, 2 * rule.shape().phases)) << name;
  }
}

TEST(Building, APasteIsSteppedTurnedAndNudgedInTheOrderAsked) {
  using enum Action;
  Sitting sitting({});
  sitting.desktop.text = kGliderText;
  sitting.point_at({1, 1});
  sitting.perform({Paste});
  sitting.perform(
      {FlipLeftRight, NextPhase, NextPhase, NudgeUp, NextPhase, NextPhase, NextPhase, NudgeLeft, RunOrPause});
  EXPECT_EQ(sitting.cells(), reference_advance(draw(".O./O../OOO", {-1, -1}), {}, {}, 5));

  sitting.perform({Undo, Paste});
  sitting.perform({PreviousPhase, RunOrPause});
  EXPECT_EQ(reference_advance(sitting.cells(), {}, {}, 1), draw(".O./..O/OOO"));
}

TEST(Building, ShrinksCountsAndClearsOutside) {
  Sitting sitting({.soup = Size{200, 100}, .density = 0.01});
  const Cells soup = sitting.cells();
  const Rect region{-70, -30, 65, 20};
  const Cells inside(soup, region);
  sitting.session.editor().select(region);
  sitting.settle();
  EXPECT_EQ(sitting.session.selection_count().population(), inside.census().population);
  sitting.perform({Action::Shrink, Action::ClearOutside});
  EXPECT_EQ(sitting.session.editor().selection(), inside.census().bounds->narrow());
  EXPECT_EQ(sitting.cells(), inside);
  sitting.perform({Action::Undo});
  EXPECT_EQ(sitting.cells(), soup);
  sitting.perform({Action::Clear, Action::Shrink});
  EXPECT_EQ(sitting.session.selection_count().population(), BigInt(0));
  EXPECT_EQ(sitting.last_notice(), "the selection has no live cells");
}

TEST(Building, AVastSelectionOfEverythingIsCountedAndShrunk) {
  Sitting sitting({.pattern = "gosper-gun"}, {.kind = BackendKind::HashLife});
  sitting.session.playback().go_to(BigInt(1) << 50);
  sitting.session.editor().select(Rect::everything());
  sitting.perform({Action::Shrink});
  const Census& census = sitting.session.frame()->census;
  EXPECT_EQ(sitting.session.selection_count().population(), census.population);
  EXPECT_EQ(sitting.session.editor().selection(), census.bounds->narrow());
}

TEST(Building, ALargeRegionIsCountedInParts) {
  const Document document({.soup = Size{4400, 4400}}, {.kind = BackendKind::Cpu});
  const auto board = document.board();
  const Rect region{-2190, -9000, 9000, 2150};
  EXPECT_EQ(census_within(*board, region, {}), Cells(*board, region).census());
  EXPECT_EQ(census_within(*board, Rect::everything(), {}, 2), board->census());
  EXPECT_EQ(census_within(*board, region, {}, 1), std::nullopt);
}

TEST(Building, ACopyCanKeepItsMargins) {
  for (const char* rule : {"B3/S23", "WireWorld:T40,40"}) {
    Sitting sitting({.text = "#CXRLE Pos=0,0\nx = 3, y = 3\nbo$2bo$3o!", .rule = rule});
    const Cells glider = sitting.cells();
    sitting.session.editor().select({-3, -2, 4, 7});
    sitting.perform({Action::CopyWithMargins});
    sitting.perform({Action::Paste});
    EXPECT_THAT(sitting.desktop.text, testing::HasSubstr("x = 7, y = 9"));
    EXPECT_EQ(Cells(*read_pattern(sitting.desktop.text).cells), glider);
    EXPECT_EQ(sitting.session.editor().floating()->clip, (Clip{glider.moved(3, 2), 7, 9}));
    sitting.perform({Action::Copy});
    sitting.perform({Action::Paste});
    EXPECT_EQ(sitting.session.editor().floating()->clip, (Clip{glider, 3, 3}));
  }
}

TEST(Building, APasteWaitsForTheCopyBeforeIt) {
  for (const Action copy : {Action::Copy, Action::Cut, Action::CopyWithMargins}) {
    Sitting sitting({.pattern = "glider"});
    sitting.desktop.text = "3o!";
    sitting.perform({Action::SelectAll, copy, Action::Paste});
    ASSERT_NE(sitting.session.editor().floating(), nullptr);
    EXPECT_EQ(sitting.session.editor().floating()->clip.cells.census().population, 5);
  }
}

TEST(Building, APasteHasTheMarginsThatItsHeaderGives) {
  Sitting sitting({.pattern = "glider"});
  const auto floated = [&](const std::string& text) {
    sitting.desktop.text = text;
    sitting.perform({Action::Paste});
    return sitting.session.editor().floating()->clip;
  };
  EXPECT_EQ(floated("#C As Golly copies.\r\nx = 5, y = 4, rule = B3/S23\r\n$b2o!"), (Clip{draw("OO", {1, 1}), 5, 4}));
  EXPECT_EQ(floated("x = 5, y = 4, rule = B3/S23:T30,30\n$b2o!"), (Clip{draw("OO", {1, 1}), 5, 4}));
  EXPECT_EQ(floated("x = 1, y = 1\n$b2o!"), (Clip{draw("OO"), 2, 1}));
  EXPECT_EQ(floated("$b2o!"), (Clip{draw("OO"), 2, 1}));
}

TEST(Building, AShapeIsDrawnWhenTheButtonIsReleased) {
  Sitting sitting({});
  Session& session = sitting.session;
  for (const char* picture : {"O..../.OO../...OO", "OOOOO/O...O/OOOOO", "OOOOO/OOOOO/OOOOO"}) {
    session.perform(Action::NextShape);
    sitting.point_at({2, 1});
    session.press(Button::Left, false, 0);
    sitting.point_at({5, 5});
    sitting.point_at({-2, -1});
    sitting.settle();
    EXPECT_EQ(sitting.cells(), Cells());
    session.release(Button::Left, 0);
    sitting.settle();
    EXPECT_EQ(sitting.cells(), draw(picture, {-2, -1}));
    sitting.perform({Action::Undo});
  }
  sitting.perform({Action::Redo, Action::EraseTool});
  sitting.drag({-1, 0}, {4, 4});
  sitting.point_at({-2, -1});
  session.press(Button::Left, false, 0);
  session.perform(Action::Escape);
  session.release(Button::Left, 0);
  sitting.settle();
  EXPECT_EQ(sitting.cells(), draw("OOOOO/O..../O....", {-2, -1}));
}

TEST(Building, AStepThatIsCutShortIsFinishedByTheNext) {
  constexpr std::int64_t kUnit = 100'003;
  Sitting sitting({.grid = "torus", .soup = Size{256, 256}}, {.kind = BackendKind::Cpu, .threads = 1});
  Playback& playback = sitting.session.playback();
  const auto board = sitting.session.document().timeline->board();
  playback.set_speed(Speed(0).with_unit(kUnit));
  // The board is held as soon as it is seen part way through a step, so that the pause comes before the step's end.
  for (bool paused = false; !paused; sitting.now += 5) {
    playback.run();
    sitting.tick();
    const auto held = board->hold();
    paused = board->generation() % kUnit != 0;
    if (paused) playback.pause();
  }
  sitting.settle();
  const BigInt reached = sitting.generation();
  playback.run();
  sitting.settle();
  EXPECT_EQ(sitting.generation(), BigInt((reached / kUnit + 1) * kUnit));
}

TEST(Building, AStepOfThirtyKeepsAGunStill) {
  Sitting sitting({.pattern = "gosper-gun"});
  Playback& playback = sitting.session.playback();
  const Rect gun = *sitting.cells().census().bounds->narrow();
  const Cells first = sitting.cells();
  playback.set_speed(playback.speed().with_unit(30));
  EXPECT_EQ(playback.speed().label(), "Step 30");
  sitting.perform(
      {Action::NextStep, Action::Faster, Action::NextStep, Action::Slower, Action::Slower, Action::StepBack});
  EXPECT_EQ(sitting.generation(), 60);
  EXPECT_EQ(playback.speed().label(), "Step 30, 30/s");

  sitting.on_frame = [](const Frame& frame) { EXPECT_EQ(BigInt(frame.generation % 30), 0); };
  playback.run();
  sitting.until([&] {
    sitting.now += 0.01;
    return sitting.generation() >= 300;
  });
  EXPECT_THROW((void)playback.speed().with_unit(0), InputError);
  EXPECT_THROW((void)playback.speed().with_unit(Speed::kLargestUnit + 1), InputError);
  sitting.on_frame = {};
  playback.go_to(330);
  sitting.settle();
  EXPECT_EQ(Cells(sitting.cells(), gun), first);
}

}  // namespace
}  // namespace wl

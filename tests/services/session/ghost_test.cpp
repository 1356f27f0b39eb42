// The ghost of a paste, against the reference stepper.
#include <gmock/gmock.h>

#include "host/base/error.hpp"
#include "host/services/session/forecast.hpp"
#include "tests/services/session/sitting.hpp"
#include "tests/support/process.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

Cells ghost_cells(Session& session) {
  const PlacedClip& ghost = session.ghost().picture()->cells;
  return ghost.clip.cells.moved(ghost.corner.x, ghost.corner.y);
}

TEST(Forecast, IsExactNearThePasteOnEveryGrid) {
  constexpr int kGenerations = 7;
  const Cells pasted = draw("OOO/O../.OO");
  for (const char* name : {"B3/S23", "B3/S23:T70,60", "B3/S23:P70,60", "B3/S23:K70*,60", "B3/S23:C70,60", "B3/S23:S60",
                           "B3/S23:T0,60", "B3/S23:T70+9,60", "345/2/4:T70,60", "B013/S23:T70,60",
                           "R1,C2,S3-5,B4-5,NL:T70,60", "R2,C0,M1,S5..9,B6..8,NM:T70,60"}) {
    Document document({.rule = name, .soup = Size{60, 60}}, {.kind = BackendKind::Cpu});
    document.advance(1);
    const auto board = document.board();
    for (const Point corner : {Point{0, 0}, {-30, -30}, {5, 27}}) {
      const Rect box = Rect::at(corner, 3, 3);
      const TrialPaste paste{.cells = pasted.moved(corner.x, corner.y), .box = box};
      Cells start(*board);
      start.add(paste.cells);
      const Cells expected = reference_advance(start, board->rule(), board->grid(), kGenerations, 1);

      const Forecast whole = forecast(*board, paste, kGenerations, {});
      EXPECT_EQ(whole.exact, std::nullopt);
      EXPECT_EQ(Cells(*whole.board), expected) << name;
      const Forecast part = forecast(*board, paste, kGenerations, {}, {.whole_blocks = 0});
      const Rect reach = box.grown(board->shape().halo(kGenerations)).clipped(board->grid().bounds());
      EXPECT_EQ(part.exact, reach);
      EXPECT_EQ(Cells(*part.board), Cells(expected, reach)) << name;
    }
  }
}

// The cells that matter come across the joined edges, or from all round a grid that is smaller than the paste's reach.
TEST(Forecast, IsExactAtEachCornerOfAJoinedGridHoweverFarItReaches) {
  for (const char* name : {"B3/S23:T150,140", "B3/S23:T150,140+31", "B3/S23:K150,140*+1", "B3/S23:C150,140",
                           "B3/S23:S140", "B3/S23:T150,9", "B2/S34H:T150,140"}) {
    const Document document({.rule = name, .soup = Size{140, 140}}, {.kind = BackendKind::Cpu});
    const auto board = document.board();
    const Rect grid = board->grid().bounds();
    for (const auto& [corner, generations] : {std::pair{Point{grid.left, grid.top}, 12},
                                              {{grid.right - 3, grid.top + 4}, 12},
                                              {{grid.left + 20, grid.bottom - 3}, 12},
                                              {{grid.right - 3, grid.bottom - 3}, 72}}) {
      const TrialPaste paste{.cells = draw("OOO/O../.OO", corner), .box = Rect::at(corner, 3, 3)};
      Cells start(*board);
      start.add(paste.cells);
      const Forecast part = forecast(*board, paste, generations, {}, {.whole_blocks = 0});
      ASSERT_EQ(part.exact, paste.box.grown(generations).clipped(grid)) << name;
      EXPECT_EQ(Cells(*part.board),
                Cells(reference_advance(start, board->rule(), board->grid(), generations), *part.exact))
          << name;
    }
  }
}

TEST(Forecast, GoesLessFarWhereItWouldBeTooMuchWork) {
  const Document document({.soup = Size{600, 600}}, {.kind = BackendKind::Cpu});
  const auto board = document.board();
  const TrialPaste paste{.box = {-5, -5, 5, 5}, .mode = PasteMode::Copy};
  const Forecast near = forecast(*board, paste, 4096, {}, {.whole_blocks = 0, .most_blocks = 4});
  EXPECT_EQ(near.generations, 16);
  Cells start(*board, paste.box.grown(40));
  for (int cell = 0; cell < 100; ++cell) start.set({cell % 10 - 5, cell / 10 - 5}, false);
  EXPECT_EQ(Cells(*near.board), Cells(reference_advance(start, {}, {}, 16), paste.box.grown(16)));

  const Forecast brief = forecast(*board, paste, 4096, {}, {.most_updates = 1});
  EXPECT_LT(brief.generations, 100);
  EXPECT_EQ(brief.board->generation(), brief.generations);
  EXPECT_THROW(forecast(*board, paste, 64, {}, {.whole_blocks = 0, .most_blocks = 1}), LimitError);
}

TEST(Ghost, ShowsWhatPlacingThePasteLeadsTo) {
  Sitting sitting({.rule = "WireWorld", .soup = Size{12, 12}});
  Session& session = sitting.session;
  const Rule rule = session.frame()->rule;
  session.ghost().set_lead(5);
  sitting.desktop.text = "x = 4, y = 2\nABC$.CCA!";
  sitting.perform({Action::Paste});
  for (int round = 0; round < 4; ++round) {
    sitting.point_at({round, -round});
    sitting.perform({Action::NextPasteMode, Action::NextGeneration, Action::NextPhase});
    const Cells ghost = ghost_cells(session);
    const Cells before = sitting.cells();
    session.press(Button::Left, true, 0);
    sitting.settle();
    EXPECT_NE(sitting.cells(), before);
    EXPECT_EQ(ghost, reference_advance(sitting.cells(), rule, {}, 5)) << name_of(session.editor().paste_mode());
  }
  sitting.perform({Action::Escape});
  EXPECT_EQ(session.ghost().picture(), nullptr);
}

TEST(Ghost, NeedsOnlyTheCellsNearThePasteOfAVastBoard) {
  Sitting sitting({.pattern = "gosper-gun"}, {.kind = BackendKind::HashLife});
  Session& session = sitting.session;
  session.playback().go_to(BigInt(1) << 80);
  sitting.desktop.text = "3o!";
  sitting.point_at({10, 3});
  sitting.perform({Action::Paste});
  const GhostPicture& ghost = *session.ghost().picture();
  ASSERT_EQ(ghost.exact, (Rect{9, 3, 12, 4}.grown(64)));
  Cells start(*session.document().timeline->board(), ghost.exact->grown(64));
  start.add(draw("OOO", {9, 3}));
  EXPECT_EQ(ghost_cells(session),
            Cells(reference_advance(start, {}, {}, 64), ghost.exact->clipped(narrowed_cells(session.camera().view()))));
}

TEST(Ghost, TheWindowNeverWaitsForIt) {
  Sitting sitting({.pattern = "glider"});
  Session& session = sitting.session;
  sitting.desktop.text = "2o$2o!";
  sitting.perform({Action::Paste});
  const std::shared_ptr<const GhostPicture> first = session.ghost().picture();
  {
    const auto board = session.document().timeline->board();
    const auto held = board->hold();
    for (int x = 0; x < 5; ++x) {
      sitting.point_at({x, -4});
      sitting.now += 1;
      sitting.tick();
    }
    EXPECT_TRUE(session.ghost().busy());
    EXPECT_EQ(session.ghost().picture(), first);
  }
  sitting.settle();
  EXPECT_EQ(session.ghost().picture()->cause.place, (Rect{3, -5, 5, -3}));
}

TEST(Ghost, LagsUntilItShowsThePresentBoardAndLead) {
  const Document document({.pattern = "glider"}, {.kind = BackendKind::Cpu});
  const PlacedFloating paste{make_floating({draw("OOO"), 3, 1}, Rule()), Rect::at({9, 9}, 3, 1)};
  BoardVersion board{document.state().timeline};
  Ghost ghost([] {});
  const auto update = [&](bool running = false) { return ghost.update(paste, board, running, {0, 0, 0, 64, 64}, 0); };
  const auto catches_up = [&] { return eventually([&] { return update(), !ghost.busy(); }) && !ghost.lags(paste); };
  ASSERT_TRUE(catches_up());
  EXPECT_TRUE(ghost.lags({paste.cells, paste.place.moved(1, 0)}));
  ghost.set_lead(8);
  EXPECT_TRUE(ghost.lags(paste));
  ASSERT_TRUE(catches_up());

  ++board.revision;
  EXPECT_TRUE(update());
  EXPECT_TRUE(ghost.lags(paste));
  ASSERT_TRUE(catches_up());
  ++board.revision;
  update(true);
  EXPECT_FALSE(ghost.lags(paste));

  board.timeline = Document({}, {.kind = BackendKind::Cpu}).state().timeline;
  EXPECT_TRUE(update());
  EXPECT_EQ(ghost.picture(), nullptr);
  ASSERT_TRUE(catches_up());
  EXPECT_EQ(ghost.picture()->population, 3);
}

TEST(Ghost, ItsLeadGoesByPowersOfTwoDownToNone) {
  using enum Action;
  Sitting sitting({});
  Ghost& ghost = sitting.session.ghost();
  sitting.desktop.text = "2o$2o!";
  ghost.set_lead(3);
  sitting.perform({Paste, GhostLater, GhostLater});
  EXPECT_EQ(ghost.picture()->generations, 8);
  sitting.perform({GhostSooner, GhostSooner, GhostSooner});
  EXPECT_EQ(ghost.picture()->generations, 1);
  sitting.perform({GhostSooner, GhostSooner});
  EXPECT_EQ(ghost.picture(), nullptr);
  ghost.set_lead(Ghost::kLongestLead);
  EXPECT_EQ(ghost.longer_lead(), Ghost::kLongestLead);
  EXPECT_THROW(ghost.set_lead(Ghost::kLongestLead + 1), InputError);
}

}  // namespace
}  // namespace wl

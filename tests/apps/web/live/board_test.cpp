// Each command of an editor.
#include "tests/apps/web/live/test_page.hpp"
#include "tests/io/formats/helpers.hpp"

namespace wl {
namespace {

using testing::HasSubstr;

TEST(LiveBoard, TheGreetingAndTheFirstUpdateDescribeTheBoard) {
  ServedPattern served({.pattern = "wireworld", .grid = "torus:300x200"});
  PageJson& hello = served.page.hello;
  EXPECT_EQ(hello["mode"], "board");
  EXPECT_EQ(hello["can_edit"], true);
  EXPECT_EQ(hello["themes"][0]["background"], "#0b0e17");
  EXPECT_EQ(hello["speeds"].back(), "Flat out");
  EXPECT_EQ(hello["patterns"][0]["name"], "acorn");
  EXPECT_EQ(hello["limits"]["view_side"], 4096);
  PageJson& state = served.page.state;
  EXPECT_EQ(state["board"]["rule"], "WireWorld");
  EXPECT_EQ(state["board"]["grid"], "torus:300x200");
  EXPECT_EQ(state["board"]["grid_rect"], PageJson::array({"-150", "-100", "300", "200"}));
  EXPECT_EQ(state["colours"]["light"]["states"].size(), 4);
  EXPECT_EQ(state["colours"]["dark"]["palette"].size(), 256);
  EXPECT_EQ(state["playback"]["running"], false);
  EXPECT_EQ(state["clients"], 1);
}

TEST(LiveBoard, ItMovesEitherWayThroughTime) {
  ServedPattern served({.pattern = "r-pentomino"});
  TestPage& page = served.page;
  const auto expect_at = [&page](int generation) {
    EXPECT_EQ(page.generation(), generation);
    EXPECT_EQ(page.frame.cells(), builtin_after("r-pentomino", generation));
  };
  page.obey(step_message("30"));
  expect_at(30);
  page.obey(step_message("-7"));
  expect_at(23);
  EXPECT_EQ(page.state["status"]["last"], "30");
  for (const char* generation : {"3", "50", "9"})
    page.send({{"type", "go_to"}, {"generation", generation}, {"scrub", true}});
  page.obey({{"type", "go_to"}, {"generation", "41"}, {"scrub", true}});
  expect_at(41);
  page.press("undo");
  expect_at(0);
  page.press("redo");
  expect_at(41);
  page.press("reset");
  expect_at(0);
  EXPECT_EQ(page.graph.size(), 1);
}

TEST(LiveBoard, AFastSpeedShowsWholeStepsAndFlatOutKeepsSending) {
  ServedPattern served({.pattern = "pulsar"});
  TestPage& page = served.page;
  page.obey({{"type", "speed"}, {"notch", 11}});
  EXPECT_EQ(page.state["playback"]["step"], "8");
  page.press("run");
  page.await([&] {
    EXPECT_EQ(page.generation() % 8, 0);
    return page.generation() >= 24;
  });
  page.obey({{"type", "speed"}, {"notch", page.hello["speeds"].size() - 1}});
  for (int frames = 0; frames < 3; ++frames)
    page.await([&, last = page.generation()] { return page.generation() > last; });
  EXPECT_GT(page.generation(), 1000);
}

TEST(LiveBoard, PauseEndsAJumpHoweverManyWaitBehindIt) {
  ServedPattern served({.soup = Size{200, 200}});
  TestPage& page = served.page;
  page.send({{"type", "go_to"}, {"generation", "1000000000000000"}});
  page.await([&] { return page.state["playback"]["busy"].is_string() && page.generation() > 0; });
  for (int i = 0; i < 257; ++i) page.send(step_message("1000000000000000"));
  page.await([&] { return !page.errors.empty(); });
  EXPECT_THAT(page.errors, HasSubstr("too many commands"));
  page.press("pause");
  EXPECT_TRUE(page.state["playback"]["busy"].is_null());
}

TEST(LiveBoard, AStrokeIsOneEditAndErasesFromALiveCell) {
  ServedPattern served;
  TestPage& page = served.page;
  page.obey(stroke_message({{0, 0}, {3, 0}}));
  page.obey(stroke_message({{3, 2}}, false));
  const Cells drawn = draw("OOOO/...O/...O");
  EXPECT_EQ(page.frame.cells(), drawn);
  page.obey(stroke_message({{1, 0}, {1, 2}}));
  EXPECT_EQ(page.frame.cells(), draw("O.OO/...O/...O"));
  page.press("undo");
  EXPECT_EQ(page.frame.cells(), drawn);
  page.press("undo");
  EXPECT_EQ(page.frame.cells(), Cells());
  EXPECT_EQ(page.state["playback"]["can_redo"], true);
}

TEST(LiveBoard, TwoClientsStrokesStayApart) {
  ServedPattern served;
  TestPage other(*served.live);
  served.page.obey(stroke_message({{0, 0}}));
  other.obey(stroke_message({{0, 2}}));
  served.page.obey(stroke_message({{2, 0}}, false));
  EXPECT_EQ(served.page.frame.cells(), draw("OOO/.../O.."));
  served.page.press("undo");
  EXPECT_EQ(served.page.frame.cells(), draw("O../.../O.."));
}

TEST(LiveBoard, APasteAddsCellsAndAnEmptyBoardTakesItsRule) {
  ServedPattern served;
  TestPage& page = served.page;
  page.obey({{"type", "paste"}, {"text", "x = 3, y = 1, rule = B36/S23\n3o!"}, {"x", "-10"}, {"y", "4"}});
  page.obey({{"type", "paste"}, {"pattern", "glider"}, {"x", "21"}, {"y", "1"}});
  Cells expected = draw("OOO", {-11, 4});
  expected.add(glider_cells({20, 0}));
  EXPECT_EQ(page.frame.cells(), expected);
  EXPECT_EQ(page.state["board"]["rule"], "B36/S23");
}

TEST(LiveBoard, OpeningReplacesTheBoardAndPauses) {
  ServedPattern served({.pattern = "acorn"});
  TestPage& page = served.page;
  page.press("run");
  page.obey({{"type", "open"}, {"pattern", "gosper-gun"}});
  EXPECT_EQ(page.frame.cells(), builtin_after("gosper-gun", 0));
  EXPECT_EQ(page.state["playback"]["running"], false);
  EXPECT_EQ(page.state["board"]["id"], 2);
  EXPECT_EQ(page.graph.size(), 1);

  EXPECT_EQ(page.upload("three.rle.gz", gzipped_text("#CXRLE Pos=4,5 Gen=7\nx = 3, y = 1\n3o!")), "");
  EXPECT_EQ(page.frame.cells(), draw("OOO", {4, 5}));
  EXPECT_EQ(page.generation(), 7);
  EXPECT_EQ(page.state["board"]["name"], "three.rle.gz");
}

TEST(LiveBoard, ASoupAndAClearKeepTheRuleAndTheGrid) {
  ServedPattern served;
  TestPage& page = served.page;
  page.obey({{"type", "rule"}, {"rule", "HighLife:K40*,30"}});
  page.obey({{"type", "soup"}, {"width", 20}, {"height", 100}, {"density", 0.25}, {"seed", "18446744073709551615"}});
  EXPECT_EQ(page.frame.cells(), reference_soup(Rect::centred(20, 30), soup_recipe(UINT64_MAX, 0.25)));
  page.press("clear");
  EXPECT_EQ(page.frame.cells(), Cells());
  EXPECT_EQ(page.state["board"]["rule"], "B36/S23");
  EXPECT_EQ(page.state["board"]["grid"], "K40*,30");
}

TEST(LiveBoard, EveryRuleAndPatternOfTheGreetingIsTaken) {
  ServedPattern served;
  TestPage& page = served.page;
  for (const PageJson& rule : page.hello["rules"]) page.send({{"type", "rule"}, {"rule", rule}});
  for (const PageJson& pattern : page.hello["patterns"]) page.send({{"type", "open"}, {"pattern", pattern["name"]}});
  page.press("pause");
  EXPECT_EQ(page.state["board"]["id"], 1 + page.hello["patterns"].size());
}

TEST(LiveBoard, ADownloadOpensAsTheBoard) {
  ServedPattern served({.pattern = "gosper-gun", .grid = "torus:200x100"});
  served.page.obey(step_message("45"));
  for (const std::string format : {"rle", "mc"}) {
    const Loaded loaded(served.page.download(format.c_str()));
    EXPECT_EQ(loaded.cells, served.page.frame.cells());
    EXPECT_EQ(loaded.pattern.generation, 45);
    EXPECT_EQ(loaded.pattern.grid, Grid::parse("T200,100"));
    EXPECT_EQ(served.page.file_name, "Gosper-glider-gun." + format);
  }
}

TEST(LiveBoard, NamesAndNotesOfAnyBytesStayText) {
  ServedPattern served;
  TestPage& page = served.page;
  EXPECT_EQ(page.upload("a", "#N ../\"<b>\xFF\xC3\\\n#C \xED\xA0\x80 note\nx = 1, y = 1\no!"), "");
  EXPECT_EQ(page.state["board"]["name"], "../\"<b>\u00FF\u00C3\\");
  EXPECT_THAT(page.state["board"]["notes"][0].get<std::string>(), HasSubstr(" note"));
  page.download();
  EXPECT_EQ(page.file_name, "b-\u00FF\u00C3.rle");
}

}  // namespace
}  // namespace wl

// Several clients at once, some of them slow.
#include <list>

#include "tests/apps/web/live/test_page.hpp"
#include "tests/support/process.hpp"

namespace wl {
namespace {

TEST(LiveClients, TwentyHaveTheirOwnCameras) {
  ServedPattern served({.pattern = "r-pentomino"});
  std::list<TestPage> pages;
  for (std::int64_t i = 0; i < 20; ++i) pages.emplace_back(*served.live, false).send(view_message(i / 2 * 7, 0));
  served.page.obey(step_message("60"));
  const Cells all = builtin_after("r-pentomino", 60);
  std::int64_t number = 0;
  for (TestPage& page : pages) {
    page.await([&] { return page.generation() == 60 && page.state.contains("frame") && page.state["clients"] == 21; });
    const Point corner{number++ / 2 * 7 - 60, -45};
    EXPECT_EQ(page.frame.cells(), Cells(all, Rect::at(corner, 121, 91)));
  }
  pages.clear();
  served.page.await([&] { return served.page.state["clients"] == 1; });
}

TEST(LiveClients, AStalledOneHoldsUpNothingAndThenGetsTheLatest) {
  ServedPattern served({.pattern = "pulsar"});
  TestPage stalled(*served.live, false);
  stalled.send(view_message());
  served.page.press("run");
  served.page.await([&] { return served.page.generation() >= 20 && stalled.unread() >= 2; });
  served.page.press("pause");
  EXPECT_EQ(stalled.unread(), 2);

  stalled.await([&] { return stalled.generation() == served.page.generation() && stalled.state.contains("frame"); });
  EXPECT_LE(stalled.state["seq"], 5);
  EXPECT_EQ(stalled.frame.cells(), served.page.frame.cells());
}

TEST(LiveClients, TheBoardRunsAndIsGraphedWithNobodyThere) {
  const auto live = make_live_board({.pattern = "pulsar"}, kOneThread, false);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_TRUE(eventually([&] {
    TestPage page(*live);
    page.await([&] { return page.generation() >= 0; });
    EXPECT_EQ(page.graph.at(0), PageJson::array({"0", "48"}));
    return page.generation() > 3;
  }));
}

TEST(LiveClients, ASecondFileWaitsUntilTheFirstHasBeenRead) {
  ServedPattern served({.pattern = "glider"});
  TestPage& page = served.page;
  page.acknowledges = false;
  page.send({{"type", "download"}, {"format", "rle"}});
  page.await([&] { return !page.file.empty(); });
  page.send({{"type", "download"}, {"format", "mc"}});
  TestPage other(*served.live);
  other.press("pause");  // It comes after the download.
  page.send({{"type", "download"}, {"format", "rle"}});
  page.await([&] { return page.unread() == 0; });
  EXPECT_EQ(page.file_name, "Glider.rle");

  page.acknowledges = true;
  page.send({{"type", "ack"}, {"seq", page.state["seq"]}});
  page.await([&] { return page.file_name == "Glider.mc" && !page.errors.empty(); });
  EXPECT_EQ(page.errors, "a download is already under way");
}

TEST(LiveClients, DoneNeverRunsAheadOfTheBoard) {
  ServedPattern served({.pattern = "glider"});
  served.page.send({{"type", "step"}, {"by", "4000"}, {"id", 0}});
  EXPECT_THAT(served.page.attempt({{"type", "nonsense"}}), testing::HasSubstr("no command"));
  EXPECT_EQ(served.page.generation(), 4000);
}

}  // namespace
}  // namespace wl

// Watching a job or a search.
#include <thread>

#include "host/base/error.hpp"
#include "tests/apps/web/live/test_page.hpp"
#include "tests/io/formats/helpers.hpp"
#include "tests/services/search/sample_search.hpp"
#include "tests/support/process.hpp"

namespace wl {
namespace {

/// A board that says it is on two ranks, is a generation further at each reading, and counts its paints.
struct TwoRankBoard final : JobBoard {
  JobReading read() override {
    if (fails) throw LimitError("no room to count");
    board->advance(1);
    const Census census = board->census();
    return {
        board->generation(),
        census,
        board->rule(),
        board->grid(),
        board->kind(),
        {{0, "north", BigRect{-9, -9, 18, 18}, census.population, 100 * board->generation().get_d()}, {1, "s\xFF"}}};
  }
  void paint(const View& view, std::span<Shade> samples) override {
    ++paints;
    board->paint(view, samples);
  }

  std::unique_ptr<Backend> board = open_board(open_pattern("pulsar"), kOneThread);
  int paints = 0;
  bool fails = false;
};

/// Does as a job does, and has `page` read what comes, until `done`.
void lend_until(LiveJob& job, JobBoard& board, TestPage& page, const std::function<bool()>& done) {
  ASSERT_TRUE(eventually([&] {
    if (job.wants_board()) job.show(board);
    page.await([&] { return page.unread() == 0; });
    return done();
  }));
}

TEST(LiveJobs, AWatchedBoardIsShownToItsEndAndCannotBeChanged) {
  const auto board = open_board(open_pattern("r-pentomino"), kOneThread);
  const auto job = make_live_job("A \xFF job", 50);
  job->watch(board.get());
  TestPage page(*job, true);
  EXPECT_EQ(page.hello["mode"], "job");
  EXPECT_EQ(page.hello["can_edit"], false);
  page.obey(view_message());
  EXPECT_EQ(page.state["board"]["name"], "A \uFFFD job");
  EXPECT_EQ(page.state["status"]["last"], "50");
  EXPECT_EQ(page.attempt({{"type", "pause"}}), "this page can only watch");
  EXPECT_EQ(page.attempt({{"type", "download"}, {"format", "rle"}}), "this page can only watch");

  board->advance(20);
  page.await([&] { return page.generation() == 20; });
  EXPECT_EQ(page.frame.cells(), builtin_after("r-pentomino", 20));
  board->advance(30);
  const std::jthread finishing([&job] { job->finish(nullptr); });
  page.await([&] { return page.state["playback"]["running"] == false; });
  EXPECT_EQ(page.frame.cells(), builtin_after("r-pentomino", 50));
  EXPECT_EQ(page.state["status"]["rate"], 0);
}

TEST(LiveJobs, ALentBoardIsPaintedOnceForEachViewAndStandsStillAtItsEnd) {
  TwoRankBoard ranks;
  const auto job = make_live_job("Ranks", std::nullopt);
  TestPage page(*job);
  TestPage same(*job);
  page.send(view_message());
  same.send(view_message());
  lend_until(*job, ranks, page, [&] { return page.state.contains("frame") && page.generation() > 1; });
  PageJson& rows = page.state["ranks"];
  EXPECT_EQ(rows[0]["rect"], PageJson::array({"-9", "-9", "18", "18"}));
  EXPECT_EQ(rows[0]["population"], page.state["status"]["population"]);
  EXPECT_NEAR(rows[0]["rate"].get<double>() / page.state["status"]["rate"].get<double>(), 100, 1e-6);
  EXPECT_TRUE(rows[1]["rect"].is_null());

  ranks.paints = 0;
  std::jthread finishing([&] { job->finish(&ranks); });
  for (TestPage* each : {&page, &same}) each->await([&] { return each->state["playback"]["running"] == false; });
  finishing.join();
  EXPECT_EQ(ranks.paints, 1);
  EXPECT_EQ(page.frame.cells(), Cells(*ranks.board));
  EXPECT_EQ(same.frame.cells(), Cells(*ranks.board));
  EXPECT_EQ(page.state["status"]["rate"], 0);
  EXPECT_EQ(page.state["ranks"][0]["rate"], 0);
}

TEST(LiveJobs, WithNoClientsABoardIsCountedForTheGraphAndNeverPainted) {
  TwoRankBoard ranks;
  const auto job = make_live_job("Ranks", std::nullopt);
  {
    TestPage gone(*job);
    gone.send(view_message());
  }
  ASSERT_TRUE(job->wants_board());
  job->show(ranks);
  EXPECT_EQ(ranks.paints, 0);
  TestPage page(*job);
  lend_until(*job, ranks, page, [&] { return page.graph.size() >= 2; });
  EXPECT_EQ(page.graph.at(0), PageJson::array({"1", "56"}));
  EXPECT_EQ(page.graph.at(1), PageJson::array({"2", "72"}));
}

TEST(LiveJobs, ABoardThatCannotBeReadIsToldOfAndTheJobGoesOn) {
  TwoRankBoard ranks;
  ranks.fails = true;
  const auto job = make_live_job("Ranks", std::nullopt);
  TestPage page(*job);
  job->show(ranks);
  page.await([&] { return !page.errors.empty(); });
  EXPECT_THAT(page.errors, testing::HasSubstr("no room to count"));
}

TEST(LiveSearches, TheCensusHasItsCommonestAndItsRarest) {
  SearchState state = sample_search();
  state.subject.rule = Rule();
  const auto search = make_live_search(20);
  TestPage page(*search);
  EXPECT_EQ(page.hello["mode"], "search");
  page.obey(view_message());
  search->show(state);
  page.await([&] { return page.state.contains("search"); });
  PageJson& shown = page.state["search"];
  EXPECT_EQ(shown["soups"], "9");
  EXPECT_EQ(shown["target"], "20");
  EXPECT_EQ(shown["rate"], 6);
  EXPECT_EQ(
      shown["common"][0],
      (PageJson{
          {"code", "xs4_33"}, {"name", "block"}, {"count", "5000000000"}, {"soup", "sample_100"}, {"rle", "2o$2o!"}}));
  EXPECT_EQ(shown["common"][3]["rle"], "");
  EXPECT_EQ(shown["longest"][0], (PageJson{{"soup", "sample_104"}, {"lifespan", 25'008}}));

  for (std::uint64_t kind = 0; kind < 300; ++kind)
    state.findings.objects["zz_" + std::to_string(kind)] = {100 + kind, {1}};
  const std::jthread finishing([&] { search->finish(state); });
  page.await([&] { return shown["running"] == false; });
  EXPECT_EQ(shown["kinds"], 304);
  EXPECT_EQ(shown["common"].size(), 100);
  EXPECT_EQ(shown["rare"].size(), 50);
  EXPECT_EQ(shown["rare"].back()["code"], "zz_REPLICATOR");
  EXPECT_FALSE(page.state.contains("frame"));
}

}  // namespace
}  // namespace wl

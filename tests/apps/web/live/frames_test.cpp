// What travels: the samples, and no more than has changed.
#include <random>

#include "host/apps/web/live/frame_encoder.hpp"
#include "host/apps/web/live/pace.hpp"
#include "tests/apps/web/live/test_page.hpp"

namespace wl {
namespace {

TEST(LiveFrames, AnySeriesOfViewsDecodesToWhatWasPainted) {
  std::mt19937 random(1);
  const auto between = [&random](int least, int most) { return std::uniform_int_distribution(least, most)(random); };
  for (const char* rule : {"B3/S23", "345/2/4"}) {
    const auto board = open_planned_board(plan_board({.rule = rule, .soup = Size{400, 400}}, 0), kOneThread);
    live::FrameEncoder encoder;
    DecodedFrame decoded;
    View view{-200, -200, 0, 400, 400};  // Enough noise for the other way of compressing.
    for (int round = 0; round < 60; ++round) {
      std::vector<Shade> shades(static_cast<std::size_t>(view.width) * view.height);
      board->paint(view, shades);
      const live::FrameChange change = encoder.encode(view, shades, board->shape().states);
      decoded.apply(view, change.shift, change.payload);
      ASSERT_EQ(decoded.tones, painted_tones(*board, view)) << rule << ", round " << round;
      board->advance(between(0, 2));
      if (round % 3 == 2) continue;
      view = {between(-90, 30), between(-90, 30), round / 15, between(1, 130), between(1, 90)};
    }
  }
}

TEST(LiveFrames, EachFrameOfARunIsTheGenerationThatItsUpdateNames) {
  ServedPattern served({.pattern = "r-pentomino"});
  TestPage& page = served.page;
  page.press("run");
  page.await([&] {
    const int generation = static_cast<int>(page.generation().get_si());
    if (generation > 100) return true;  // Gliders leave the view later.
    const Cells expected = builtin_after("r-pentomino", generation);
    EXPECT_EQ(page.frame.cells(), expected);
    EXPECT_EQ(page.state["status"]["population"], expected.census().population.get_str());
    return generation >= 12 && page.state["status"]["rate"] > 0;
  });
  page.press("pause");
  EXPECT_EQ(page.state["status"]["rate"], 0);
  ASSERT_GE(page.graph.size(), 2);
  EXPECT_EQ(page.graph.front(), PageJson::array({"0", "5"}));
  EXPECT_EQ(page.graph.back(),
            PageJson::array({page.state["status"]["generation"], page.state["status"]["population"]}));
}

TEST(LiveFrames, APausedBoardSendsOnlyWhatIsAskedFor) {
  ServedPattern served({.pattern = "gosper-gun"});
  TestPage& page = served.page;
  const int seq = page.state["seq"];
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_EQ(page.unread(), 0);
  page.press("pause");
  EXPECT_EQ(page.update, (PageJson{{"type", "update"}, {"seq", seq + 1}, {"done", 2}}));

  const std::size_t before = page.bytes;
  page.obey(view_message(3, -2));
  EXPECT_EQ(page.state["frame"]["shift"], PageJson::array({3, -2}));
  EXPECT_EQ(page.bytes - before, 4 + page.update.dump().size()) << "a pan over empty space needs no samples";
  EXPECT_EQ(page.frame.cells(), builtin_after("gosper-gun", 0));
}

TEST(LiveFrames, AGunsGenerationFitsItsShareOfFiftyKilobytesASecond) {
  ServedPattern served({.pattern = "gosper-gun"});
  served.page.obey(step_message("200"));
  const std::size_t before = served.page.bytes;
  served.page.obey(step_message("1"));
  EXPECT_LT(served.page.bytes - before, 50'000 / 30);
}

TEST(LiveFrames, FittingAndFollowingTellWhereTheCameraWent) {
  ServedPattern served({.pattern = "glider"});
  TestPage& page = served.page;
  page.obey(view_message(5000, 0, -3, "fit"));
  EXPECT_EQ(page.frame.cells(), builtin_after("glider", 0));
  EXPECT_DOUBLE_EQ(page.update["frame"]["camera"]["zoom"], std::log2(20));
  page.obey(step_message("400"));
  EXPECT_EQ(page.frame.cells(), Cells()) << "a fit is made once";

  page.obey(view_message(0, 0, 0, "follow"));
  page.obey(step_message("400"));
  EXPECT_EQ(page.frame.cells(), builtin_after("glider", 0).moved(200, 200));
  EXPECT_TRUE(page.state["frame"].contains("camera"));

  PageJson fit = view_message(0, 0, 0, "fit");
  fit["rect"] = {"1000", "-2000", "10", "10"};
  page.obey(fit);
  EXPECT_EQ(page.state["frame"]["camera"]["x"], std::to_string(std::int64_t{1005} << 20));
}

TEST(LiveFrames, TheFarthestViewsArePainted) {
  for (const BackendKind kind : {BackendKind::Cpu, BackendKind::HashLife}) {
    ServedPattern served({.pattern = "glider"}, {.kind = kind, .threads = 1});
    PageJson far = view_message(0, 0, 7);
    far["x"] = "-" + std::string(2600, '9');
    served.page.obey(far);
    EXPECT_THAT(served.page.frame.tones, testing::Each(0));
    served.page.obey(view_message(0, 0, -8192));
    EXPECT_THAT(served.page.frame.tones, testing::Contains(testing::Ne(0)));
  }
}

TEST(LivePace, WorkKeepsToItsShareEvenWhenItIsAskedFor) {
  using namespace std::chrono_literals;
  const live::Pace pace{.share = 0.1, .asked_share = 0.25, .credit = 1s};
  for (const bool asked : {false, true}) {
    live::TimeBudget budget;
    const live::Clock::time_point start(1h);
    live::Clock::time_point now = start;
    for (int round = 0; round < 1000; ++round) {
      now = std::max(now, budget.due(pace, asked));
      if (asked && round == 3) {
        EXPECT_EQ(now - start, 150ms) << "the first few answers do not wait";
      }
      budget.spend(pace, asked, now, 50ms);
      now += 50ms;
    }
    EXPECT_NEAR(50.0s / (now - start), asked ? 0.25 : 0.1, 0.005);
  }
}

TEST(LivePace, AGraphThatNobodyWatchesTakesAFifthOfOnePercent) {
  using namespace std::chrono_literals;
  const live::Clock::time_point start(1h);
  live::GraphSchedule schedule;
  EXPECT_LE(schedule.due(), start);
  schedule.note_count(start, 1us);
  EXPECT_EQ(schedule.due(), start + 250ms);
  schedule.note_count(start + 1s, 30ms);
  EXPECT_EQ(schedule.due(), start + 16s);
  schedule.note_count(start + 256min, 30ms);
  EXPECT_EQ(schedule.due(), start + 257min);
}

}  // namespace
}  // namespace wl

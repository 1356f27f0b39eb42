#include "host/services/session/readouts.hpp"

#include <gtest/gtest.h>

#include "host/services/session/actions.hpp"
#include "host/services/session/folder.hpp"
#include "host/services/session/notices.hpp"
#include "host/services/session/speed.hpp"
#include "host/services/session/trends.hpp"
#include "tests/support/process.hpp"

namespace wl {
namespace {

TEST(Readouts, AreShortAtAnySize) {
  EXPECT_EQ(count_text(-1234567), "-1,234,567");
  EXPECT_EQ(count_text(BigInt(1) << 100), "1.2676e30");
  EXPECT_EQ(rate_text(0.25), "0.25");
  EXPECT_EQ(rate_text(59.8), "60");
  EXPECT_EQ(rate_text(1234), "1.2k");
  EXPECT_EQ(rate_text(2.5e17), "2.5e17");
  EXPECT_EQ(scale_text(3), "1:8");
  EXPECT_EQ(scale_text(-5), "32:1");
  EXPECT_EQ(scale_text(-40), "2^40:1");
  EXPECT_EQ(shortened("a\u00e9b", 2), "a\u2026");
  EXPECT_EQ(shortened("a\u00e9b", 4), "a\u00e9b");
}

TEST(Readouts, BoundTheTextThatAFileCanHold) {
  const std::vector<std::string> few{"one", "", "two"};
  EXPECT_EQ(comments_to_show(few), few);
  EXPECT_EQ(comments_to_show(std::vector<std::string>(5000)).back(), "Further lines that are not shown: 3,000");
  const std::vector<std::string> wide = comments_to_show(std::vector(100, std::string(17'000, 'w')));
  EXPECT_EQ(wide.front(), std::string(kMostLineBytes, 'w') + "\u2026");
  EXPECT_EQ(wide.back(), "Further lines that are not shown: 75");
  EXPECT_EQ(window_title("far", false, BigInt(1) << 30'000, BigInt(1) << 100),
            "warplife - generation 7.9409e9030 - population 1267650600228229401496703205376 - far");
}

TEST(Readouts, MessagesAndCommentsReadAsProse) {
  EXPECT_EQ(as_sentence("the board has no live cells"), "The board has no live cells");
  EXPECT_EQ(as_sentence("a.rle exists"), "a.rle exists");
  EXPECT_EQ(reflowed("A gun that\nmakes gliders.\nBy someone\n\nsee also\n"),
            "A gun that makes gliders.\nBy someone\n\nsee also\n");
}

TEST(Speed, RisesWithEveryNotchFromSecondsApartToFlatOut) {
  EXPECT_EQ(Speed(-1).interval(), 4);
  EXPECT_TRUE(Speed(Speed::kFastest + 1).flat_out());
  const auto rate = [](int notch) { return static_cast<double>(Speed(notch).step()) / Speed(notch).interval(); };
  for (int notch = 1; notch < Speed::kFastest; ++notch) EXPECT_GT(rate(notch), rate(notch - 1));
}

TEST(Bindings, EachKeyLeadsToItsOwnAction) {
  for (const Binding& binding : bindings()) {
    EXPECT_EQ(&binding_of(binding.action), &binding);
    EXPECT_EQ(action_for(binding.first_key()), binding.action) << binding.label;
  }
  EXPECT_EQ(action_for("Ctrl+Shift+Z"), Action::Redo);
  EXPECT_EQ(action_for("Ctrl+"), std::nullopt);
}

TEST(Notices, RemarksPassAndErrorsWaitForTheUser) {
  Notices notices;
  notices.info("old");
  notices.error("bad");
  notices.info("new");
  EXPECT_TRUE(notices.tick(100));
  ASSERT_EQ(notices.all().size(), 2);
  EXPECT_FALSE(notices.tick(101));
  EXPECT_TRUE(notices.tick(*notices.next_expiry()));
  EXPECT_EQ(notices.next_expiry(), std::nullopt);
  EXPECT_FALSE(notices.tick(1e6));
  notices.heed();
  EXPECT_FALSE(notices.tick(1e6));
  ASSERT_EQ(notices.all().size(), 1);
  EXPECT_EQ(notices.all()[0].text, "bad");
  EXPECT_TRUE(notices.tick(*notices.next_expiry()));
  EXPECT_TRUE(notices.all().empty());
}

TEST(Trends, TheScrubberReachesEveryGenerationOfAShortSpanAndBothEndsOfAHugeOne) {
  const Timeline::Span span{10, 510};
  for (int generation = 10; generation <= 510; ++generation) {
    ASSERT_EQ(generation_at_share(span, share_of_span(span, generation)), generation);
  }
  const Timeline::Span huge{0, BigInt(1) << 3000};
  EXPECT_EQ(generation_at_share(huge, 2), huge.last);
  EXPECT_EQ(share_of_span(huge, huge.last / 4), 0.25);
}

TEST(Trends, TheLogStaysSmallAndEvenAndForgetsAFutureThatWasReplaced) {
  PopulationLog log;
  for (int generation = 0; generation <= 20'000; ++generation) log.record(generation, 5, {0, generation});
  EXPECT_LE(log.points().size(), PopulationLog::kMostPoints);
  EXPECT_GT(std::distance(log.points().begin(), log.points().lower_bound(10'000)), 100);
  log.record(100, 7, {0, 100});
  EXPECT_EQ(log.points().rbegin()->first, 100);
}

TEST(Trends, TheGraphHasALinearAndALogScale) {
  const BigInt vast = BigInt(1) << 2000;
  PopulationLog log;
  log.record(0, 0, {0, 0});
  EXPECT_EQ(GraphScale(log, true).height(0), 0);
  log.record(10, 1023, {0, 10});
  EXPECT_NEAR(GraphScale(log, false).height(31), 31.0 / 1023, 1e-6);
  EXPECT_NEAR(GraphScale(log, true).height(31), 0.5, 1e-9);
  log.record(20, vast, {0, 20});
  EXPECT_NEAR(GraphScale(log, true).height(BigInt(1) << 500), 0.25, 1e-9);
  log.record(30, vast + 2, {20, 30});
  EXPECT_NEAR(GraphScale(log, true).height(vast + 1), 0.6, 1e-6);
  for (const auto& [asked, seen] : {std::pair{0, 20}, {24, 20}, {26, 30}, {30, 30}, {99, 30}}) {
    EXPECT_EQ(log.nearest(asked)->first, seen);
  }
}

TEST(Readouts, AreBriefOnTheGraphAndTheLegend) {
  EXPECT_EQ(brief_count_text(99'999), "99,999");
  EXPECT_EQ(brief_count_text(166'713), "166.7k");
  EXPECT_EQ(brief_count_text(1'234'567), "1.234M");
  EXPECT_EQ(brief_count_text(BigInt(1) << 100), "1.2e30");
  EXPECT_EQ(share_text(1.0 / 65535), "0.0015%");
  EXPECT_EQ(share_text(0.5), "50%");
  EXPECT_EQ(share_text(0.996), "100%");
}

TEST(Trends, TheRateIsThatOfTheLastSecond) {
  RateMeter meter;
  for (int tenth = 0; tenth <= 50; ++tenth) meter.record(tenth / 10.0, tenth <= 20 ? tenth : 100 * tenth);
  EXPECT_NEAR(meter.rate(), 1000, 1e-6);
}

TEST(Folder, ListsFoldersFirstAndUnderstandsTypedPaths) {
  const Scratch scratch;
  for (const char* name : {"B.rle", "a.rle", ".hidden"}) scratch.write(name, "");
  std::filesystem::create_directory(scratch / "z");
  std::string listed;
  for (const FolderEntry& entry : list_folder(scratch.path())) listed += entry.name + (entry.folder ? "/ " : " ");
  EXPECT_EQ(listed, "z/ a.rle B.rle ");
  EXPECT_TRUE(list_folder(scratch / "missing").empty());
  EXPECT_EQ(typed_path("/a/b", "../c/"), "/a/c");
  EXPECT_EQ(typed_path("/a/b", "/d.rle"), "/d.rle");
}

TEST(Folder, OffersTheNameOfThePatternsOwnFile) {
  EXPECT_EQ(suggested_file_name("guns/My Gun v1.2.mc.gz", "Gosper glider gun"), "My Gun v1.2.mc.gz");
  EXPECT_EQ(suggested_file_name("posts/gun.html", "Gosper glider gun"), "gun.rle");
  EXPECT_EQ(suggested_file_name("", "/Kok's galaxy!"), "kok-s-galaxy.rle");
}

}  // namespace
}  // namespace wl

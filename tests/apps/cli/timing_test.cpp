// Runs that go by the clock, or take their samples ever more seldom.
#include <algorithm>
#include <csignal>

#include "tests/apps/cli/fixture.hpp"

namespace wl {
namespace {

class TimedRun : public ProgramTest {
 protected:
  [[nodiscard]] std::string generations_of_rows() const { return output("tail -n +2 s.csv | cut -d, -f1 | xargs"); }

  /// It neither settles nor sleeps.
  const std::string busy_ = "warplife run --soup 128 --rule B34/S34 --grid torus --backend cpu --threads 1 ";
};

TEST_F(TimedRun, LogSpacingIsTheSameWhenResumed) {
  const std::string job = " --every log:3 --stats s.csv --snapshot {}.rle --checkpoint c.wlife --to ";
  output("warplife run acorn" + job + "22; warplife run acorn -g 30 -o c.wlife; warplife run c.wlife" + job + "500");
  EXPECT_EQ(generations_of_rows(), "0 1 2 5 10 22 46 100 215 464 500\n");
  EXPECT_EQ(output("ls *.rle | sed 's/^0*\\(.\\+\\).rle/\\1/' | xargs"), generations_of_rows());
  EXPECT_EQ(folder_.read("s.csv"), output("warplife run acorn --to 500 --every log:3 --stats -"));
}

TEST_F(TimedRun, RowsByTheClockAreThoseOfTheirGenerationsAndGoOnWhenResumed) {
  const std::string job = " --to 1e15 --every 20ms --stats s.csv --checkpoint c.wlife -q";
  std::string rows;
  for (const std::string& start : {"exec " + busy_, std::string("exec warplife run c.wlife --threads 1")}) {
    Process process(folder_, start + job);
    const auto lines = [](const std::string& text) { return std::ranges::count(text, '\n'); };
    ASSERT_TRUE(eventually([&] { return lines(folder_.read("s.csv")) >= lines(rows) + 4; }));
    process.signal(SIGINT);
    EXPECT_EQ(process.wait().status, 128 + SIGINT);
    rows = folder_.read("s.csv");
  }
  EXPECT_EQ(output("tail -n +2 s.csv | cut -d, -f1 | sort -c -n -u && sed -n 2p s.csv | cut -d, -f1"), "0\n");
  EXPECT_EQ(output(busy_ + "--every 1e9 --stats - --to $(sed -n 3p s.csv | cut -d, -f1) | tail -1"),
            output("sed -n 3p s.csv"));
}

TEST_F(TimedRun, ATimeLimitSavesAndReportsTheGenerationReached) {
  for (const std::string end : {"", "-g 1e15", "--until-stable"}) {
    const Finished finished =
        run(busy_ + end + " --time-limit 50ms --json -o end.rle --checkpoint c.wlife --stats s.csv --every 1e14");
    ASSERT_EQ(finished.status, 0) << finished;
    EXPECT_EQ(json_at(finished.out, "/outcome"), R"("time_limit")");
    EXPECT_TRUE(holds_text(finished.err, "the time limit was reached\nTo resume"));
    const std::string generation = json_at(finished.out, "/generation");
    EXPECT_TRUE(generations_of_rows().ends_with(generation + "\n"));
    for (const std::string& command :
         {busy_ + "-g " + generation, std::string("warplife run end.rle"), std::string("warplife run c.wlife")}) {
      EXPECT_EQ(json_at(output(command + " --json"), "/digest"), json_at(finished.out, "/digest")) << command;
    }
  }
}

TEST_F(TimedRun, ATimeLimitThatIsNotReachedChangesNothing) {
  EXPECT_EQ(json_at(output("warplife run acorn -g 100 --time-limit 1d --json"), "/outcome"), R"("finished")");
}

TEST_F(TimedRun, AGifIsWrittenUnlessItsSecondPassHasNotBegun) {
  folder_.write("a.gif", "precious");
  const std::string job = "-g 1e15 --every 1e13 --time-limit 10ms -q -o a.gif -o end.rle";
  expect_refusal("warplife run gosper-gun --backend cpu " + job, 3, "Not written: a.gif.");
  EXPECT_EQ(folder_.read("a.gif"), "precious");
  EXPECT_FALSE(folder_.read("end.rle").empty());
  const Finished resumable = run("warplife run gosper-gun --backend cpu --checkpoint c.wlife " + job);
  EXPECT_EQ(resumable.status, 0);
  EXPECT_TRUE(holds_text(resumable.err, "Not written: a.gif.\nTo resume"));
  output(busy_ + job);
  EXPECT_TRUE(folder_.read("a.gif").starts_with("GIF"));
}

TEST_F(TimedRun, ASecondPassThatRunsOutOfTimeKeepsItsFrames) {
  // The resumed run is at its target, so only the film's pass can run out of time.
  const std::string job = " --to 1e15 --every 1e15 --checkpoint c.wlife -o a.gif -q";
  output("warplife run glider" + job + " && rm a.gif");
  const Finished finished = run("warplife run c.wlife --backend cpu --time-limit 10ms" + job);
  EXPECT_EQ(finished.status, 0);
  EXPECT_TRUE(holds_text(finished.err, "The film ends at generation"));
  EXPECT_TRUE(folder_.read("a.gif").starts_with("GIF"));
}

TEST_F(TimedRun, ASignalIsNotTakenForTheTimeLimit) {
  Process process(folder_, "exec " + busy_ + "--time-limit 1d --stats s.csv --every 1000 -o end.rle --json");
  ASSERT_TRUE(eventually([&] { return !folder_.read("s.csv").empty(); }));
  process.signal(SIGTERM);
  const Finished finished = process.wait();
  EXPECT_EQ(finished.status, 128 + SIGTERM);
  EXPECT_EQ(json_at(finished.out, "/outcome"), R"("interrupted")");
  EXPECT_EQ(folder_.read("end.rle"), "");
}

TEST_F(TimedRun, ATimeLimitEndsASearch) {
  const std::string summary = output("warplife search --root a --backend cpu --threads 1 --time-limit 50ms --json");
  EXPECT_EQ(json_at(summary, "/outcome"), R"("time_limit")");
}

TEST_F(TimedRun, BadTimesAreRefused) {
  expect_refusal("warplife run acorn --time-limit soon", 2, "--time-limit: 'soon' is not a time");
  expect_refusal("warplife run acorn --stats s.csv --every lg", 2, "log:K");
  expect_refusal("warplife run acorn -g 9 -o a.gif --every 1s", 2, "cannot follow the clock");
  expect_refusal("warplife run acorn -o a.gif --time-limit 1s", 2, "needs an end");
}

}  // namespace
}  // namespace wl

// Real jobs under mpirun.
#include <gtest/gtest.h>

#include <csignal>
#include <sstream>

#include "host/io/checkpoint/checkpoint.hpp"
#include "tests/support/process.hpp"

namespace wl {
namespace {

constexpr const char* kJobSoup = " --soup 301x203 --grid torus ";

/// Only shared memory on this machine, no spinning on cores that ranks share, and an end to any hang. Open MPI does
/// not free all that it takes. Jobs that start or end at once race for a common folder of sessions, so each has its
/// own. hwloc would look for GPUs on every X display, and dies if a test of the viewer closes one meanwhile.
std::string mpirun_in(const Scratch& sessions, int ranks) {
  return "exec env TMPDIR='" + sessions.path().string() +
         "' OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
         "HWLOC_COMPONENTS=-gl ASAN_OPTIONS=detect_leaks=0 " WARPLIFE_MPIRUN
         " --quiet --oversubscribe --bind-to none --timeout 300 --mca pml ob1 --mca btl self,vader"
         " --mca btl_vader_single_copy_mechanism none --mca mpi_yield_when_idle 1 --mca odls_base_sigkill_timeout 0 "
         "-n " +
         std::to_string(ranks) + " ";
}

class Jobs : public testing::Test {
 protected:
  [[nodiscard]] std::string mpirun(int ranks) const { return mpirun_in(sessions, ranks); }

  Finished job(int ranks, const std::string& arguments) const {
    return shell(folder, mpirun(ranks) + "warplife-mpi " + arguments);
  }

  /// The summary up to the time, which alone may differ.
  static std::string state(const Finished& run) {
    EXPECT_EQ(run.status, 0) << run;
    EXPECT_NE(run.out.find("digest"), std::string::npos) << run;
    return run.out.substr(0, run.out.find("\"seconds\""));
  }

  [[nodiscard]] std::string state_alone(const std::string& arguments) const {
    return state(shell(folder, "warplife run --backend cpu --json " + arguments));
  }

  /// Rank r writes its process id to the file pid-r, and holds a lock on the folder for as long as it lives.
  [[nodiscard]] std::string endless_job(int ranks, const std::string& arguments) const {
    return mpirun(ranks) +
           "bash -c 'exec 9<.; flock -s 9; echo $$ > pid-$OMPI_COMM_WORLD_RANK; exec warplife-mpi run --backend cpu -g "
           "1e12" +
           kJobSoup + "--checkpoint run.wlife " + arguments + "'";
  }

  /// Waits for a job to write a file. If it never does, says what the job printed.
  testing::AssertionResult comes_to_write(Process& running, const std::string& name) const {
    if (eventually([&] { return !folder.read(name).empty(); })) return testing::AssertionSuccess();
    running.signal(SIGTERM);
    return testing::AssertionFailure() << running.wait();
  }

  void signal_rank(int rank, int signal) const {
    EXPECT_EQ(kill(std::stoi(folder.read("pid-" + std::to_string(rank))), signal), 0);
  }

  Scratch folder;
  Scratch sessions;
};

class JobSizes : public Jobs, public testing::WithParamInterface<int> {};

TEST_P(JobSizes, PassTheTestsOnRanks) {
  const Finished run = shell(folder, mpirun(GetParam()) + "'" WARPLIFE_RANKS_TEST "' --gtest_brief=1");
  EXPECT_EQ(run.status, 0) << run;
}

INSTANTIATE_TEST_SUITE_P(Ranks, JobSizes, testing::Values(1, 2, 3, 4, 6), testing::PrintToStringParamName());

TEST_F(Jobs, RunGivesTheSummaryAndFilesOfOneProcess) {
  const auto arguments = [](const std::string& name) {
    return kJobSoup + ("-g 100 --every 50 --stats " + name + ".csv -o " + name + ".rle -o " + name +
                       ".gif --snapshot '" + name + "{}.png' --size 40x30 ");
  };
  const Finished run = job(4, "run --backend cpu --json --board 3" + arguments("ranks"));
  EXPECT_EQ(state(run), state_alone(arguments("alone") + "--region 75,-101,76x203"));
  EXPECT_EQ(std::ranges::count(run.out, '\n'), 1);
  EXPECT_NE(run.err.find("\nrank 3: 76 x 203 at (75, -101) on "), std::string::npos) << run;
  for (const std::string ending : {".csv", ".rle", ".gif", "000000050.png", "000000100.png"}) {
    EXPECT_FALSE(folder.read("alone" + ending).empty());
    EXPECT_TRUE(folder.read("ranks" + ending) == folder.read("alone" + ending)) << ending;
  }
}

TEST_F(Jobs, RanksAgreeOnTheClock) {
  const std::string start = "--soup 128 --rule B34/S34 --grid torus --backend cpu ";
  const Finished run = job(2, "run " + start + "--time-limit 300ms --every 20ms --stats s.csv -o end.rle -q --json");
  EXPECT_NE(run.out.find(R"("outcome": "time_limit")"), std::string::npos) << run;
  shell(folder, "warplife run " + start + "-q -o alone.rle --to $(tail -1 s.csv | cut -d, -f1)");
  EXPECT_FALSE(folder.read("alone.rle").empty());
  EXPECT_TRUE(folder.read("end.rle") == folder.read("alone.rle"));
}

TEST_F(Jobs, APatternComesFromStandardInputAndSettles) {
  folder.write("r.rle", "x = 3, y = 3, rule = B3/S23:P60,50\nb2o$2o$bo!\n");
  const Finished run = job(2, "run - --until-stable --backend cpu --json -q < r.rle");
  EXPECT_EQ(state(run), state_alone("r.rle --until-stable"));
  EXPECT_EQ(run.err, "");
}

TEST_F(Jobs, BoundaryCellsActWithoutMarks) {
  folder.write("wall.rle", "x = 24, y = 19, rule = LifeHistory:T60,50\n.A$2.A$3A10$4.2A$4.2A$6.F4$12.12F!\n");
  const Finished run = job(2, "run wall.rle --until-stable --backend cpu --json -q -o ash.png --checkpoint run.wlife");
  EXPECT_EQ(state(run), state_alone("wall.rle --until-stable"));
  EXPECT_EQ(state_alone("run.wlife --to 1001"), state_alone("wall.rle --to 1001"));
}

TEST_F(Jobs, AKilledRankCostsOnlyTheGenerationsSinceTheCheckpoint) {
  Process running(folder, endless_job(3, "--checkpoint-every 24"));
  ASSERT_TRUE(comes_to_write(running, "run.wlife"));
  signal_rank(1, SIGKILL);
  EXPECT_NE(running.wait().status, 0);
  ASSERT_EQ(shell(folder, "flock . true").status, 0);  // mpirun may end before the ranks that it has killed.
  const std::string end = " --to " + BigInt(open_checkpoint(folder / "run.wlife").generation + 77).get_str();
  const std::string straight = state_alone(kJobSoup + end);
  EXPECT_EQ(state_alone("run.wlife" + end), straight);
  EXPECT_EQ(state(job(2, "run run.wlife --backend cpu --json --checkpoint run.wlife" + end)), straight);
  EXPECT_EQ(state_alone("run.wlife"), straight);
  EXPECT_EQ(folder.names(), (std::vector<std::string>{"pid-0", "pid-1", "pid-2", "run.wlife"}));
}

TEST_F(Jobs, ASignalToOneRankMakesAllSave) {
  Process running(folder, endless_job(2, "--stats run.csv --every 1e9"));
  ASSERT_TRUE(comes_to_write(running, "run.csv"));
  signal_rank(1, SIGTERM);
  const Finished run = running.wait();
  EXPECT_EQ(run.status, 143) << run;
  const std::string generation = open_checkpoint(folder / "run.wlife").generation.get_str();
  EXPECT_EQ(state_alone("run.wlife"), state_alone(kJobSoup + ("-g " + generation)));
}

TEST_F(Jobs, AFailedSnapshotLeavesACheckpointThatResumesToTheSameSettling) {
  const std::string start = "r-pentomino --grid plane:60x50 --until-stable";
  const Finished straight = shell(folder, "warplife run --backend cpu --json " + start + " -o ash.wlife");
  const std::string past = BigInt(open_checkpoint(folder / "ash.wlife").generation + 7).get_str();
  ASSERT_EQ(shell(folder, "ln -s /dev/full $(printf %09d " + past + ").rle").status, 0);
  const Finished cut =
      job(2, "run " + start + " --backend cpu -q --checkpoint run.wlife --snapshot {}.rle --every " + past);
  EXPECT_EQ(cut.status, 1) << cut;
  EXPECT_EQ(open_checkpoint(folder / "run.wlife").generation.get_str(), past);
  EXPECT_EQ(state(job(2, "run run.wlife --until-stable --backend cpu --json")), state(straight));
}

TEST_F(Jobs, ABoardThatOutgrowsMemoryIsSavedFirst) {
  folder.write("seed.rle", "#CXRLE Pos=700,3000\nx = 1, y = 1, rule = B1/S:P100000,100000\no!\n");
  const Finished run = job(2, "run seed.rle -g 1e5 --backend cpu --max-memory 3M -q --checkpoint run.wlife");
  EXPECT_EQ(run.status, 3) << run;
  EXPECT_NE(run.err.find("board of rank 1 needs"), std::string::npos) << run;
  const BigInt generation = open_checkpoint(folder / "run.wlife").generation;
  EXPECT_GT(generation, 0);
  EXPECT_EQ(state_alone("run.wlife"), state_alone("seed.rle -g " + generation.get_str()));
}

TEST_F(Jobs, RanksThatShareNoDiskSaveThroughTheLeader) {
  const Finished run =
      shell(folder, "mkdir 0 1; " + mpirun(2) + "bash -c 'cd $OMPI_COMM_WORLD_RANK; exec warplife-mpi run" + kJobSoup +
                        "-g 30 --backend cpu --json --checkpoint run.wlife'");
  EXPECT_EQ(state(run), state_alone("0/run.wlife"));
}

TEST_F(Jobs, AFailureIsOneMessageAndItsExitStatus) {
  const auto expect_failure = [](const Finished& run, int status, const std::string& cause) {
    EXPECT_EQ(run.status, status) << run;
    EXPECT_EQ(run.out, "");
    // Now and then mpirun's own event loop complains as it takes a job down.
    std::istringstream lines(run.err);
    int own_lines = 0;
    for (std::string line; std::getline(lines, line);) own_lines += line.starts_with("[warn] Epoll ") ? 0 : 1;
    EXPECT_EQ(own_lines, 1) << run;
    EXPECT_NE(run.err.find(cause), std::string::npos) << run;
  };
  expect_failure(job(2, "run glider -g 5"), 2, "this grid is the infinite plane");
  const auto on_two = [&](const std::string& first, const std::string& second) {
    return job(1, "run -q --backend cpu " + first + " : -n 1 warplife-mpi run -q --backend cpu " + second);
  };
  expect_failure(on_two("glider --grid torus:99", "missing.rle --grid torus:99"), 2, "rank 1: ");
  expect_failure(on_two("glider --grid torus:99", "acorn --grid torus:99"), 2, "rank 1: the pattern is 7 cells");
  expect_failure(on_two("--soup 4096 --grid torus", "--soup 4096 --grid torus --max-memory 1M"), 3,
                 "rank 1: a soup of");
}

TEST_F(Jobs, ASearchStopsOnASignalToOneRankAndResumesOnMore) {
  const std::string search = "search --backend cpu --json --checkpoint job --by-soup ranks.tsv";
  Process running(folder, mpirun(2) + "bash -c 'echo $$ > pid-$OMPI_COMM_WORLD_RANK; exec warplife-mpi " + search +
                              " --root test_'");
  ASSERT_TRUE(comes_to_write(running, "job"));
  signal_rank(1, SIGTERM);
  const Finished stopped = running.wait();
  ASSERT_EQ(stopped.status, 143) << stopped;
  const std::string soups = " --soups " + std::to_string(std::ranges::count(folder.read("ranks.tsv"), '\n') + 50);
  const Finished resumed = job(3, search + soups);
  const Finished alone = shell(folder, "warplife search --backend cpu --json --root test_ --by-soup alone.tsv" + soups);
  ASSERT_EQ(resumed.status, 0) << resumed;
  const std::size_t findings = resumed.out.find("\"seconds\"");
  EXPECT_EQ(resumed.out.substr(0, findings), alone.out.substr(0, findings));
  EXPECT_TRUE(folder.read("ranks.tsv") == folder.read("alone.tsv"));
}

TEST_F(Jobs, BenchMeasuresAllRanksTogether) {
  const Finished run = job(2, "bench --soup 512x512 -g 24 --repeats 1 --backend cpu --max-memory 16M --json");
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_NE(run.out.find("\"ranks\": 2"), std::string::npos) << run;
  EXPECT_EQ(std::ranges::count(run.out, '\n'), 1);
}

}  // namespace
}  // namespace wl

// Every headless command, sent signals at random moments. Where one lands is up to the scheduler, so the tests accept
// every honest ending, and nothing else.
#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "tests/apps/cli/fixture.hpp"

namespace wl {
namespace {

class RandomSignals : public testing::Test {
 protected:
  using Clock = std::chrono::steady_clock;

  /// Runs a command undisturbed, and notes how long it takes.
  std::string straight_answer(const Scratch& folder, const std::string& command) {
    const Clock::time_point started = Clock::now();
    const Finished finished = shell(folder, command);
    duration_ = Clock::now() - started;
    EXPECT_EQ(finished.status, 0) << finished;
    return answer(finished.out);
  }

  /// The command must give `wanted`, or say that it was interrupted. `latest` is a share of the straight run's time.
  void disturb(const Scratch& folder, const std::string& command, int signal, double latest,
               const std::string& wanted) {
    SCOPED_TRACE(command + ", signal " + std::to_string(signal));
    Process process(folder, "exec " + command);
    // The shell may swallow a signal that comes just before its exec.
    ASSERT_TRUE(eventually([&] { return process.program() == "warplife"; }));
    std::this_thread::sleep_for(duration_ * std::uniform_real_distribution(0.0, latest)(random_));
    process.signal(signal);
    const Finished finished = process.wait();
    if (finished.status == 0) {
      EXPECT_EQ(answer(finished.out), wanted);
      return;
    }
    // SIGKILL leaves no time for words, and nor does any signal before the program has started.
    if (finished.status != -signal) {
      EXPECT_EQ(finished.status, 128 + signal) << finished;
      EXPECT_TRUE(holds_text(finished.err, "interrupted"));
    }
    if (!finished.out.empty() && answer(finished.out) != wanted) {
      EXPECT_EQ(json_at(finished.out, "/outcome"), R"("interrupted")");
    }
  }

  std::array<int, 5> shuffled_signals() {
    std::array signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGKILL};
    std::ranges::shuffle(signals, random_);
    return signals;
  }

  /// Stops one job with each signal in turn, and resumes it as the manual says. It must end with the straight run's
  /// summary and files.
  void expect_job_to_survive(const std::string& start, const std::string& flags) {
    const auto command = [&](const Scratch& folder) {
      const bool resumes = std::filesystem::exists(folder / "job.wlife");
      return "warplife run " + (resumes ? "job.wlife" : start) + " --threads 1 --json " + flags;
    };
    const Scratch straight;
    const std::string wanted = straight_answer(straight, command(straight));
    for (const double latest : {0.4, 1.1}) {
      const Scratch folder;
      for (const int signal : shuffled_signals()) disturb(folder, command(folder), signal, latest, wanted);
      const Finished finished = shell(folder, command(folder));
      ASSERT_EQ(finished.status, 0) << finished;
      EXPECT_EQ(finished.err, "");
      EXPECT_EQ(answer(finished.out), wanted);
      EXPECT_EQ(results_in(folder), results_in(straight));
    }
  }

 private:
  /// Without what depends on the clock, on the machine's load, or on where the run was resumed.
  static std::string answer(const std::string& text) {
    nlohmann::json object = nlohmann::json::parse(text);
    for (const char* field : {"seconds", "updates", "ran", "backend", "soup", "memory"}) {
      object.erase(field);
    }
    return object.dump();
  }

  /// A checkpoint's bytes depend on the back end, and SIGKILL may leave a hidden temporary file.
  static std::map<std::string, std::string> results_in(const Scratch& folder) {
    std::map<std::string, std::string> files;
    for (const std::string& name : folder.names()) {
      if (name != "job.wlife" && !name.ends_with(".tmp")) files[name] = folder.read(name);
    }
    return files;
  }

  std::mt19937 random_{12};
  Clock::duration duration_{};
};

TEST_F(RandomSignals, ARunResumesToTheSameFiles) {
  expect_job_to_survive("--soup 128 --rule B34/S34 --grid torus",
                        "--to 8011 --checkpoint job.wlife --checkpoint-every 3001 --every 2000 --stats s.csv "
                        "--snapshot {}.png -o end.rle -o end.gif");
}

TEST_F(RandomSignals, AWaitOnTheInfinitePlaneResumesToTheSameSettling) {
  expect_job_to_survive(
      "acorn", "--until-stable --checkpoint job.wlife --checkpoint-every 2001 --every 50 --stats s.csv -o ash.rle");
}

TEST_F(RandomSignals, AWaitOnATorusResumesToTheSameSettling) {
  // It is settled from the start, so every checkpoint is past the answer.
  expect_job_to_survive("glider --grid torus:31x37",
                        "--until-stable --checkpoint job.wlife --every 500 --stats s.csv -o ash.rle");
}

TEST_F(RandomSignals, ArraysOfOneSizeResumeToTheSameFiles) {
  expect_job_to_survive("acorn", "--to 2000 --checkpoint job.wlife --every 200 --snapshot {}.pbm");
}

TEST_F(RandomSignals, AFilmedRunResumesToTheSameGif) {
  expect_job_to_survive("acorn", "--to 2000 --checkpoint job.wlife --every 200 --size 200 -o a.gif");
}

TEST_F(RandomSignals, TheOtherCommandsAnswerRightOrNotAtAll) {
  const Scratch folder;
  for (const std::string arguments : {"identify --soup 64 --grid torus --seed 2",
                                      "identify acorn -g 1500 --backend hashlife", "doctor", "patterns"}) {
    const std::string command = "env CUDA_VISIBLE_DEVICES= warplife " + arguments + " --json";
    const std::string wanted = straight_answer(folder, command);
    for (const int signal : shuffled_signals()) disturb(folder, command, signal, 1.1, wanted);
  }
}

TEST_F(RandomSignals, ABenchmarkThatIsCutShortGivesNoFigures) {
  const Scratch folder;
  straight_answer(folder, "warplife identify acorn -g 1500 --json");  // For a time that suits the build and the load.
  for (const int signal : shuffled_signals()) {
    disturb(folder,
            "warplife bench --soup 1024 --rule B34/S34 -g 1e6 --repeats 1000 --backend cpu --threads 1 --max-memory "
            "16M --json",
            signal, 2, "none");
  }
}

}  // namespace
}  // namespace wl

// Races between browsers and the board, job or search that they watch.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "host/apps/web/live/live.hpp"
#include "host/io/formats/read.hpp"
#include "host/services/search/search.hpp"
#include "tests/races/rival_thread.hpp"

namespace wl {
namespace {

/// A browser that pans, and acknowledges updates without reading them.
class PanningBrowser {
 public:
  explicit PanningBrowser(Live& live)
      : client_(live.connect(true, [this](const std::string& message, bool /*binary*/) {
          if (message.find(R"({"type":"update")") == 4) updates_.fetch_add(1, std::memory_order_relaxed);
          if (message.find(R"("done":1)") != std::string::npos) done_.store(true, std::memory_order_relaxed);
        })) {}

  void send(std::string command) { client_->receive(std::move(command), false); }

  /// Returns once a command with the id 1 is done, and `count` more updates have come.
  void pan_for(int count) {
    for (int seen = 0; !done_.load(std::memory_order_relaxed) || count > 0;) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      const int updates = updates_.load(std::memory_order_relaxed);
      if (std::exchange(seen, updates) == updates) continue;
      --count;
      send(R"({"type":"ack","seq":)" + std::to_string(updates) + "}");
      send(R"({"type":"view","x":"0","y":"0","zoom":0,"width":60,"height":40,"mode":"follow","serial":)" +
           std::to_string(updates) + "}");
    }
  }

 private:
  std::atomic<int> updates_ = 0;
  std::atomic<bool> done_ = false;
  std::unique_ptr<LiveClient> client_;
};

void visit_briefly(Live& live) {
  PanningBrowser visitor(live);
  visitor.send(R"({"type":"download","format":"rle","id":1})");
  visitor.pan_for(2);
}

TEST(Races, BrowsersComeAndGoWhileAServedBoardIsEdited) {
  const auto live = make_live_board({.soup = Size{64, 64}}, {.threads = 2}, false);
  const RivalThread visitors([&] { visit_briefly(*live); });
  PanningBrowser editor(*live);
  editor.send(R"({"type":"stroke","begin":true,"points":[["0","0"],["9","9"]]})");
  editor.send(R"({"type":"step","by":"40"})");
  editor.send(R"({"type":"undo"})");
  editor.send(R"({"type":"open","pattern":"gosper-gun"})");
  editor.send(R"({"type":"paste","pattern":"glider","x":"-20","y":"0"})");
  editor.send(R"({"type":"speed","notch":20})");
  editor.send(R"({"type":"run","id":1})");
  editor.pan_for(10);
  visitors.await_round();  // The board is then destroyed while it runs.
}

TEST(Races, BrowsersComeAndGoWhileAJobRuns) {
  const auto board = open_board(open_pattern("gosper-gun"), {.kind = BackendKind::Cpu, .threads = 2});
  const auto job = make_live_job("A gun", std::nullopt);
  job->watch(board.get());
  const RivalThread visitors([&] { visit_briefly(*job); });
  {
    const RivalThread stepper([&] { board->advance(8); });
    visitors.await_round();
    job->watch(nullptr);
    job->watch(board.get());
  }
  job->finish(nullptr);
}

/// Shows a search to browsers, and stops it once so many soups are counted.
class StoppingSearchShow final : public SearchObserver {
 public:
  StoppingSearchShow(LiveSearch& live, std::uint64_t soups) : live_(live), soups_(soups) {}

  void note_progress(const SearchState& state) override {
    live_.show(state);
    if (state.findings.soups >= soups_) stop_.request_stop();
  }

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  LiveSearch& live_;
  std::uint64_t soups_;
  std::stop_source stop_;
};

/// Leaves every eighth soup unfinished, as real engines seldom do, so that soups pass from thread to thread.
class PassingSoupEngine final : public SoupEngine {
 public:
  explicit PassingSoupEngine(std::unique_ptr<SoupEngine> real) : real_(std::move(real)) {}

  [[nodiscard]] std::size_t batch_size() const override { return 8; }

  void run(std::span<const std::uint64_t> numbers, SoupResults& results, const std::stop_token& stop) override {
    std::vector<std::uint64_t> kept;
    std::vector<std::uint64_t> passed;
    for (const std::uint64_t number : numbers) (number % 8 == 0 ? passed : kept).push_back(number);
    real_->run(kept, results, stop);
    results.unfinished.insert(results.unfinished.end(), passed.begin(), passed.end());
  }

 private:
  std::unique_ptr<SoupEngine> real_;
};

TEST(Races, ASearchIsWatchedAndStoppedWhileThreadsRunItsSoups) {
  SearchEngines engines = search_engines({.kind = BackendKind::Cpu}, kMostSoups);
  engines.cpu = [make = engines.cpu](const SoupSetup& setup) {
    return std::make_unique<PassingSoupEngine>(make(setup));
  };
  // A CPU engine stands in for the GPU's, whose table of objects other threads read while it grows. This rule's soups
  // settle soon.
  for (const SearchEngines::Maker& gpu : {SearchEngines::Maker(), engines.cpu}) {
    engines.gpu = gpu;
    const auto live = make_live_search(std::nullopt);
    const RivalThread visitors([&] {
      const PanningBrowser visitor(*live);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    });
    SearchState state{{Rule::parse("B36/S125"), {"races", parse_symmetry("C1")}}};
    StoppingSearchShow show(*live, 60);
    SearchPeers alone;
    const SearchEnd end = run_search(state, {.threads = 2, .by_soup = true}, engines, show, alone, show.token());
    EXPECT_EQ(end.outcome, SearchOutcome::Interrupted);
    EXPECT_GT(end.work.followed, 0);
    EXPECT_EQ(exact_lifespans(state, 2, engines, 2, {}).size(), 2);
    live->finish(state);
  }
}

}  // namespace
}  // namespace wl

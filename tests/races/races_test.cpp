// Work for ThreadSanitizer: each test makes threads meet in one of the concurrent parts. Whether the cells come out
// right is the subject of the other tests. Threads here signal through relaxed atomics, which order nothing, so that
// the tests' own waiting cannot hide a race.
#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "host/apps/web/live/live.hpp"
#include "host/base/error.hpp"
#include "host/base/workers.hpp"
#include "host/engines/auto/auto_backend.hpp"
#include "host/engines/hashlife/hashlife_backend.hpp"
#include "host/io/formats/read.hpp"
#include "host/services/search/search.hpp"
#include "host/services/session/session.hpp"
#include "tests/engines/hashlife/rounds.hpp"
#include "tests/support/process.hpp"

namespace wl {
namespace {

/// Repeats `work` on another thread for as long as it lives.
class RivalThread {
 public:
  explicit RivalThread(std::function<void()> work)
      : thread_([this, work = std::move(work)](const std::stop_token& stop) {
          for (; !stop.stop_requested(); rounds_.fetch_add(1, std::memory_order_relaxed)) {
            work();
            std::this_thread::sleep_for(std::chrono::microseconds(100));
          }
        }) {}

  /// Returns once a whole round has run since the call.
  void await_round() const {
    const int before = rounds_.load(std::memory_order_relaxed);
    while (rounds_.load(std::memory_order_relaxed) < before + 2) std::this_thread::yield();
  }

 private:
  std::atomic<int> rounds_ = 0;
  std::jthread thread_;
};

/// Calls `work` once for each of `reads`, while another thread repeats that read alone. If a thread mixed them, the
/// locks that some take would hide the lack of one in another.
void race_each_read(const std::vector<std::function<void()>>& reads, const std::function<void(int)>& work) {
  int round = 0;
  for (const std::function<void()>& read : reads) {
    const RivalThread reader(read);
    reader.await_round();
    work(round++);
    reader.await_round();
  }
}

/// Each const member of a board that holds life.
std::vector<std::function<void()>> reads_of(const Backend& board) {
  const auto paint = [&board](int level) {
    std::vector<Shade> samples(256);
    board.paint({-8, -8, level, 16, 16}, samples);
  };
  const auto expect_blocks = [](std::span<const Block> blocks) { EXPECT_FALSE(blocks.empty()); };
  return {[&board] { EXPECT_NE(board.kind(), BackendKind::Auto); },
          [&board] { EXPECT_GE(board.generation(), 0); },
          [&board] { EXPECT_GT(board.census().population, 0); },
          [&board] { EXPECT_NE(board.digest(), 0); },
          [&board] { EXPECT_GT(board.usage().memory, 0); },
          [&board] { std::ignore = board.tiles(Rect::everything()); },
          [&board] { std::ignore = board.tree(); },
          [&board] { std::ignore = board.shares(); },
          [&board, expect_blocks] { board.read(Rect::centred(100, 100), expect_blocks); },
          [paint] { paint(0); },
          [paint] { paint(4); },
          [paint] { paint(7); }};
}

std::unique_ptr<Backend> soup_to_race_on(const BackendOptions& options, int side, const Grid& grid = {}) {
  std::unique_ptr<Backend> board = open_board({.grid = grid}, options);
  board->fill_soup(Rect::centred(side, side), {});
  return board;
}

/// Runs `body` once on each of two of the workers' threads, at the same time.
void on_two_workers(const Workers& workers, const std::function<void(std::size_t)>& body) {
  std::atomic<int> arrived = 0;
  workers.for_ranges(2, 1, [&](std::size_t index, std::size_t /*end*/) {
    arrived.fetch_add(1, std::memory_order_relaxed);
    while (arrived.load(std::memory_order_relaxed) < 2) std::this_thread::yield();
    body(index);
  });
}

/// The check can fail: a process in which `race` runs ends with a report.
void expect_race_report(const std::function<void(volatile int&)>& race) {
  constexpr int kReportStatus = 66;
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  volatile int shared = 0;
  EXPECT_EXIT((race(shared), std::exit(0)), testing::ExitedWithCode(kReportStatus), "ThreadSanitizer: data race");
}

TEST(PlantedRace, BetweenTwoThreadsIsReported) {
  expect_race_report([](volatile int& shared) {
    const RivalThread rival([&] { shared = 1; });
    rival.await_round();
    shared = 2;
  });
}

class WorkerRaces : public testing::Test {
 protected:
  void SetUp() override {
    if (workers_.threads() < 2) GTEST_SKIP() << "the process has only one core";
  }

  Workers workers_{2};
};

// What Workers tells the sanitizer about oneTBB must not order the ranges of a loop among themselves.
TEST_F(WorkerRaces, APlantedOneBetweenTwoRangesIsReported) {
  expect_race_report([&](volatile int& shared) {
    std::atomic<bool> written = false;
    on_two_workers(workers_, [&](std::size_t index) {
      while (index == 1 && !written.load(std::memory_order_relaxed)) std::this_thread::yield();
      shared = 1;
      written.store(true, std::memory_order_relaxed);
    });
  });
}

TEST_F(WorkerRaces, ResultsAndErrorsReachTheCaller) {
  std::array<int, 2> counts{};
  for (int round = 0; round < 20; ++round) {
    on_two_workers(workers_, [&](std::size_t index) { ++counts[index]; });
    std::swap(counts[0], counts[1]);
  }
  for (const std::size_t failing : {0, 1}) {
    const auto body = [&](std::size_t index) {
      ++counts[index];
      if (index == failing) throw LimitError("no room");
    };
    EXPECT_THROW(on_two_workers(workers_, body), LimitError);
  }
  EXPECT_EQ(counts, (std::array{22, 22}));
}

TEST_F(WorkerRaces, TwoThreadsShareATeam) {
  const auto loop = [&] {
    std::vector<int> ones(64);
    workers_.for_ranges(ones.size(), 1, [&](std::size_t index, std::size_t /*end*/) { ones[index] = 1; });
    EXPECT_EQ(std::reduce(ones.begin(), ones.end()), 64);
  };
  const RivalThread rival(loop);
  rival.await_round();
  for (int round = 0; round < 200; ++round) loop();
}

TEST(Races, TheBoardLockKeepsReadersAndTheStepperApart) {
  BoardLock lock;
  int generation = 0;
  const RivalThread reader([&] {
    const auto held = lock.lock();
    const auto again = lock.lock();
    EXPECT_EQ(generation % 2, 0);
  });
  for (int step = 0; step < 2000; ++step) {
    if (step % 200 == 0) reader.await_round();
    const auto held = lock.lock_after_readers();
    generation += 2;
  }
}

TEST(Races, TilesAreReadWhileThreadsStepAndEditThem) {
  for (const Grid& grid : {Grid(), Grid::parse("T1100,1100")}) {
    const auto board = soup_to_race_on({.kind = BackendKind::Cpu, .threads = 2}, 1100, grid);
    race_each_read(reads_of(*board), [&](int round) {
      board->advance(round % 6 == 5 ? 24 : 4);
      board->clear(Rect::centred(50, 50));
      board->fill_soup(Rect::centred(700, 30), {});
    });
    const BigInt start = board->generation();
    const std::jthread stepper([&](const std::stop_token& stop) { board->advance(BigInt(1) << 40, {.stop = stop}); });
    while (board->generation() == start) std::this_thread::yield();
  }
}

TEST(Races, HashLifeIsReadWhileItJumpsAndCollectsGarbage) {
  // The nodes of these generations take the memory several times over.
  const auto board = soup_to_race_on({.kind = BackendKind::HashLife, .max_memory = 300'000}, 150);
  race_each_read(reads_of(*board), [&](int /*round*/) {
    board->advance(70);
    board->clear(Rect::centred(20, 20));
  });
}

TEST_F(WorkerRaces, HashLifeSharesAJumpThroughGrowthAndCollections) {
  for (const auto& [name, side] : {std::pair{"B3/S23", 400}, {"/2/3", 60}}) {
    const auto soup = open_board({.rule = Rule::parse(name)}, {.kind = BackendKind::Cpu, .threads = 1});
    soup->fill_soup(Rect::centred(side, side), {});
    const JumpInRounds jump = jump_in_rounds(soup->rule(), *soup, 150, 2, 700'000);
    EXPECT_GT(jump.collections, 0) << name;
    soup->advance(150);
    EXPECT_EQ(jump.digest, soup->digest()) << name;
  }
}

TEST_F(WorkerRaces, HashLifeIsReadWhileThreadsJump) {
  HashLifeBackend board({.threads = 2});
  board.fill_soup(Rect::centred(1000, 1000), {});
  const RivalThread reader([&] {
    std::vector<Shade> samples(256);
    board.paint({-8, -8, 4, 16, 16}, samples);
  });
  reader.await_round();
  board.advance(400);
  EXPECT_GT(board.parallel_rounds(), 0);
}

TEST(Races, AutoIsReadWhileItMoves) {
  const auto board = open_board(open_pattern("gosper-gun"), {.threads = 1});
  race_each_read(reads_of(*board), [&](int /*round*/) {
    for (const BackendKind kind : {BackendKind::HashLife, BackendKind::Cpu}) {
      ASSERT_TRUE(dynamic_cast<MovableBoard&>(*board).move_to(kind));
      board->advance(5);
    }
  });
  const RivalThread reader([&] { EXPECT_GT(board->census().population, 0); });
  board->advance(BigInt(1) << 40);
  EXPECT_EQ(board->kind(), BackendKind::HashLife);
}

TEST(Races, AutoIsReadWhileItSkipsCycles) {
  Pattern pattern = open_pattern("xp15_4r4z4r4");
  pattern.grid = Grid::parse("T64,64");
  const auto board = open_board(pattern, {.threads = 1});
  race_each_read(reads_of(*board), [&](int /*round*/) { board->advance(BigInt(1) << 60); });
}

TEST(Races, TheTimelineIsReadWhileItIsEditedAndRewound) {
  const auto open = [](const Pattern& pattern) {
    return open_board(pattern, {.kind = BackendKind::Cpu, .threads = 2});
  };
  Timeline timeline(open_pattern("gosper-gun"), open, 1 << 20, std::chrono::milliseconds(0));
  const std::vector<std::function<void()>> reads{[&] { EXPECT_EQ(timeline.span().first, 0); },
                                                 [&] { EXPECT_LE(timeline.memory(), 1 << 20); },
                                                 [&] { EXPECT_GT(timeline.board()->census().population, 0); }};
  race_each_read(reads, [&](int round) {
    timeline.advance(60);
    timeline.fill_soup(Rect::at({-100, 0}, 30, 30), {});
    timeline.set_rule(Rule(), round % 2 == 0 ? Grid::parse("T400,400") : Grid());
    ASSERT_TRUE(timeline.go_to(20 + 20 * round));
  });
}

class UnseenWindow final : public Desktop, public FrameTarget {
 public:
  [[nodiscard]] std::string clipboard() const override { return clipboard_; }
  void set_clipboard(const std::string& text) override { clipboard_ = text; }
  [[nodiscard]] bool fullscreen() const override { return false; }
  void set_fullscreen(bool /*fullscreen*/) override {}
  void wake() override {}

  std::string paint(const Backend& board, const View& view) override {
    samples.assign(static_cast<std::size_t>(view.width) * view.height, 0);
    board.paint(view, samples);
    return "memory";
  }

  std::vector<Shade> samples;

 private:
  std::string clipboard_;
};

TEST(Races, ASessionTakesInputWhileItsThreadsWork) {
  using enum Action;
  UnseenWindow window;
  Session session(Document({.soup = Size{64, 64}}, {.threads = 2}), window, window);
  session.set_layout({.size = {80, 60}, .room = {{0, 0}, {80, 60}}, .minimap = {20, 15}});
  double now = 0;
  int frames = 0;
  const auto tick = [&] {
    session.tick(now += 0.05, [&](const Frame& frame) {
      EXPECT_EQ(frame.problem, "");
      EXPECT_EQ(window.samples.size(), static_cast<std::size_t>(frame.view.width) * frame.view.height);
      ++frames;
    });
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  };
  const auto run_for_frames = [&](int count) {
    session.playback().run();
    const int last = frames + count;
    while (frames < last) tick();
  };

  run_for_frames(3);
  for (const Action action : {SelectAll, Copy, Clockwise, Fill, Undo, Redo, GenerationBack, Cut, Undo}) {
    session.perform(action);
    tick();
  }
  session.editor().select({0, 0, 20, 20});
  session.editor().lift("bo$2bo$3o!", "a glider");
  run_for_frames(3);  // With a count and a ghost under way.
  for (const Action action : {NextPhase, Clockwise, NudgeLeft, RunOrPause, NudgeDown, NextPhase, Undo}) {
    session.perform(action);
    tick();
  }
  session.perform(DrawTool);
  session.point(Pixel(10, 10), now);
  session.press(Button::Left, false, now);
  session.point(Pixel(30, 20), now);
  session.release(Button::Left, now);
  session.set_rule(Rule(), Grid::parse("T300,300"));
  session.playback().pause();
  while (!session.settled()) tick();
  EXPECT_TRUE(session.document().modified);

  session.open({.pattern = "gosper-gun"});
  session.discard_edits();
  while (!session.settled()) tick();
  EXPECT_FALSE(session.document().modified);
  for (int i = 0; i < 100; ++i) session.perform(Faster);
  ASSERT_TRUE(session.playback().speed().flat_out());
  run_for_frames(5);  // The session is then destroyed while it runs.
}

TEST(Races, ASessionKeepsItsFilesWhileTabsComeAndGo) {
  using enum Action;
  const Scratch home;
  const UserFiles files{home / "viewer.json", home / "parts", home / "recovery"};
  const auto has_copy = [&] {
    std::error_code changing;
    for (std::filesystem::recursive_directory_iterator at(files.recovery, changing), end; at != end;
         at.increment(changing)) {
      if (at->path().extension() == ".wlife") return true;
    }
    return false;
  };
  // The first ends as in a crash, and the second takes over its tab.
  for (const bool crashes : {true, false}) {
    UnseenWindow window;
    Session session(Document({.pattern = "glider"}, {.threads = 2}), window, window, files);
    session.set_layout({.size = {80, 60}, .room = {{0, 0}, {80, 60}}});
    double now = 0;
    const auto tick_until = [&](const std::function<bool()>& done) {
      ASSERT_TRUE(eventually([&] { return session.tick(now += 1, [](const Frame&) {}), done(); }));
    };
    session.restore_tabs(true);
    if (!crashes) tick_until([&] { return session.document().modified; });
    for (const Action action : {NextTheme, SelectAll, Clockwise, NextTheme, Parts, Escape}) session.perform(action);
    tick_until([&] { return session.settled(); });
    session.save_part("Mine");
    for (const Action action : {NewTab, PreviousTab, NudgeLeft}) {
      session.perform(action);
      tick_until([&] { return session.settled(); });
    }
    tick_until([&] { return has_copy() && session.parts().find("Mine").size() == (crashes ? 1 : 2); });
    if (!crashes) session.finish();
  }
  EXPECT_FALSE(has_copy());
}

TEST(Races, AFolderIsSearchedAndPreviewedWhileTheUserTypes) {
  const Scratch folder;
  std::filesystem::create_directory(folder / "more");
  std::vector<std::string> files;
  for (int number = 0; number < 40; ++number) {
    const std::string name = (number % 2 == 0 ? "" : "more/") + std::to_string(number) + ".rle";
    folder.write(name, "#C A blinker\nx = 3, y = 1\n3o!");
    files.push_back(folder / name);
  }
  FileBrowser browser([] {});
  for (auto first = files.begin(); first != files.end() - 8; ++first) {
    if ((first - files.begin()) % 4 == 0) browser.show_folder(folder.path());
    browser.type((first - files.begin()) % 3 == 0 ? "more/" : "blinker");
    browser.previews().want({first, first + 8});
    std::this_thread::sleep_for(std::chrono::microseconds(500));
    browser.collect();
  }
  browser.type("blinker");
  browser.previews().want({files.back()});
  ASSERT_TRUE(eventually([&] { return browser.collect(), !browser.busy() && browser.previews().find(files.back()); }));
  EXPECT_EQ(browser.count(), 40);
  browser.show_folder(folder.path());  // It is then destroyed while both threads work.
  browser.previews().want(files);
}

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

// What the viewer keeps from one start to the next: unsaved edits and settings.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include "host/io/formats/read.hpp"
#include "tests/services/session/sitting.hpp"
#include "tests/support/process.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

/// A sitting that ends without `Session::finish` has crashed.
class Remembering : public testing::Test {
 protected:
  std::unique_ptr<Sitting> start(const BoardRequest& request = {}, const BackendOptions& options = {}) {
    auto sitting = std::make_unique<Sitting>(request, options, files);
    sitting->session.restore_tabs(false);
    await_disk(*sitting);
    return sitting;
  }

  static void await_disk(Sitting& sitting) {
    sitting.until([&] {
      if (const std::optional<double> due = sitting.session.next_tick()) sitting.now = std::max(sitting.now, *due);
      return sitting.session.settled() && sitting.session.recovery().settled();
    });
  }

  /// Edits a new board, and returns once that would survive a crash.
  std::unique_ptr<Sitting> start_with_edit(const std::string& rle) {
    std::unique_ptr<Sitting> sitting = start();
    sitting->paste(rle, {});
    await_disk(*sitting);
    return sitting;
  }

  [[nodiscard]] std::vector<std::filesystem::path> recovery_files() const {
    std::error_code absent;
    return {std::filesystem::recursive_directory_iterator(files.recovery, absent), {}};
  }

  [[nodiscard]] std::filesystem::path only_copy() const {
    std::vector<std::filesystem::path> copies = recovery_files();
    std::erase_if(copies, [](const auto& path) { return path.extension() != ".wlife"; });
    EXPECT_EQ(copies.size(), 1);
    return copies.at(0);
  }

  Scratch scratch;
  UserFiles files{.settings = scratch / "config/viewer.json", .recovery = scratch / "state/recovery"};
};

TEST_F(Remembering, EveryUnsavedTabComesBackAfterEachCrash) {
  scratch.write("wires.rle", "#N Wires\nx = 3, y = 1, rule = WireWorld:T20,20\nABC!");
  auto first = start({.pattern = scratch / "wires.rle"});
  first->session.save(scratch / "mine.rle");
  first->perform({Action::NextGeneration, Action::DrawTool});
  first->drag({3, 3}, {5, 3});
  first->settle();
  const Cells wires = first->cells();
  for (const char* pattern : {"acorn", "gosper-gun"}) {
    first->session.open_in_tab({.pattern = pattern});
    first->settle();
  }
  first->paste("2o$2o!", {-9, 20});
  first->session.set_notes({.name = "My gun", .comments = {"One", "Two"}}, false);
  await_disk(*first);
  const Cells gun = first->cells();
  first.reset();

  start().reset();
  for (int crash = 0; crash < 2; ++crash) {
    const auto next = start();
    const Session& session = next->session;
    EXPECT_EQ(next->session.tabs().all().size(), 3);
    next->perform({Action::NextTab});
    EXPECT_EQ(next->cells(), wires);
    EXPECT_EQ(next->rule(), "WireWorld:T20,20");
    EXPECT_EQ(next->generation(), 1);
    EXPECT_TRUE(session.document().modified);
    EXPECT_EQ(session.document().source_path, scratch / "wires.rle");
    EXPECT_EQ(session.document().saved_path, scratch / "mine.rle");
    next->perform({Action::NextTab});
    EXPECT_EQ(next->cells(), gun);
    EXPECT_EQ(*session.document().notes, (Notes{.name = "My gun", .comments = {"One", "Two"}}));
    await_disk(*next);
  }
}

TEST_F(Remembering, MarksAndFarCellsComeBack) {
  for (const char* text :
       {"x = 3, y = 1, rule = LifeHistory\nACF!", "#CXRLE Pos=1000000000000,5\nx = 2, y = 2\n2o$2o!"}) {
    auto first = start({.text = text});
    first->session.set_notes({.name = "Named"}, false);
    await_disk(*first);
    const Cells cells = first->cells();
    first.reset();
    const auto next = start();
    next->perform({Action::NextTab});
    EXPECT_EQ(next->cells(), cells);
    next->session.finish();
  }
}

TEST_F(Remembering, ViewersLeaveEachOthersEditsAlone) {
  auto first = start_with_edit("3o!");
  auto second = start_with_edit("2o$2o!");
  EXPECT_EQ(second->session.tabs().all().size(), 1);
  second->session.finish();
  const Cells cells = first->cells();
  first.reset();

  const auto third = start();
  EXPECT_EQ(third->last_notice(), "Recovered a tab with unsaved edits");
  EXPECT_EQ(start()->session.tabs().all().size(), 1);
  ASSERT_EQ(third->session.tabs().all().size(), 2);
  third->perform({Action::NextTab});
  EXPECT_EQ(third->cells(), cells);
}

TEST_F(Remembering, SavingUndoingAndQuittingLeaveNothing) {
  auto sitting = start_with_edit("3o!");
  const std::filesystem::path copy = only_copy();
  EXPECT_EQ(std::filesystem::status(copy.parent_path()).permissions(), std::filesystem::perms::owner_all);
  for (const auto& [action, kept] : {std::pair{Action::Undo, false}, {Action::Redo, true}}) {
    sitting->perform({action});
    await_disk(*sitting);
    EXPECT_EQ(std::filesystem::exists(copy), kept);
  }
  sitting->session.save(scratch / "a.rle");
  await_disk(*sitting);
  EXPECT_FALSE(std::filesystem::exists(copy));
  sitting->paste("3o!", {0, 5});
  await_disk(*sitting);
  sitting.reset();

  sitting = start();
  sitting->perform({Action::Quit});
  ASSERT_EQ(sitting->session.dialog(), Dialog::Unsaved);
  EXPECT_EQ(sitting->cells().census().population, 6);
  sitting->session.discard_edits();
  EXPECT_TRUE(sitting->session.quitting());
  sitting->session.finish();
  EXPECT_THAT(recovery_files(), testing::IsEmpty());
}

TEST_F(Remembering, OnlyEditsMakeACopy) {
  const auto sitting = start({.pattern = "glider"});
  sitting->session.playback().go_to(8);
  await_disk(*sitting);
  EXPECT_FALSE(std::filesystem::exists(files.recovery));
  sitting->paste("2o$2o!", {-6, -6});
  await_disk(*sitting);
  const Cells edited = sitting->cells();
  for (const int generation : {20, 4}) {
    sitting->session.playback().go_to(generation);
    await_disk(*sitting);
    EXPECT_EQ(Cells(*open_pattern(only_copy()).cells), edited);
  }
}

TEST_F(Remembering, EditsAreCopiedWhileTheBoardRunsFlatOut) {
  const auto sitting = start_with_edit("2o$2o!");
  sitting->session.playback().set_speed(Speed(Speed::kFastest));
  sitting->session.playback().run();
  sitting->session.perform(Action::DrawTool);
  sitting->drag({4, 4}, {6, 4});
  sitting->until([&] { return sitting->generation() > 0; });
  sitting->now += 2;
  sitting->until([&] { return sitting->session.recovery().settled(); });
  EXPECT_EQ(open_pattern(only_copy()).cells->census().population, 7);
  EXPECT_TRUE(sitting->session.playback().running());
}

TEST_F(Remembering, AStalledWindowDoesNotPutOffTheNextCopy) {
  constexpr double kHour = 3600;
  const auto sitting = start();
  Session& session = sitting->session;
  session.set_notes({.name = "First"}, false);
  sitting->until([&] { return session.document().modified; });  // That tick posts the copy.
  sitting->now += kHour;
  sitting->until([&] { return session.recovery().settled(); });
  session.set_notes({.name = "Second"}, false);
  sitting->settle();
  const std::optional<double> due = session.recovery().due();
  ASSERT_TRUE(due);
  EXPECT_LT(due.value_or(0), sitting->now + kHour);
}

TEST_F(Remembering, ACopyThatCannotBeOpenedIsKeptAndBlocksNothing) {
  for (const bool damaged : {true, false}) {
    std::filesystem::remove_all(files.recovery);
    start_with_edit("x = 3, y = 1, rule = B3/S23:T20,20\n3o!").reset();
    if (damaged) std::filesystem::resize_file(only_copy(), 40);
    const auto sitting = start({}, {.kind = BackendKind::HashLife});  // Which has no torus.
    sitting->perform({Action::NextTab});
    await_disk(*sitting);
    EXPECT_THAT(sitting->last_notice(), testing::HasSubstr("are kept in " + only_copy().string()));
    EXPECT_EQ(sitting->session.tabs().all().size(), 1);
    sitting->perform({Action::Quit});
    EXPECT_TRUE(sitting->session.quitting());
    sitting->session.finish();
    EXPECT_EQ(recovery_files().size(), 1);
  }
}

TEST_F(Remembering, ABoardThatIsTooLargeToCopyIsReported) {
  const BoardRequest soup{.grid = "torus", .soup = Size{2048, 2048}};
  const std::uint64_t board = Document(soup, {.kind = BackendKind::Cpu}).board()->usage().memory;
  const auto sitting = start(soup, {.kind = BackendKind::Cpu, .max_memory = board + board / 4});
  sitting->session.set_notes({.name = "Large"}, false);
  await_disk(*sitting);
  EXPECT_THAT(sitting->last_notice(), testing::StartsWith("Large is too large to be recovered"));
}

TEST_F(Remembering, AFolderThatCannotBeWrittenIsReported) {
  scratch.write("state", "");
  EXPECT_THAT(start_with_edit("3o!")->last_notice(), testing::HasSubstr("would not survive a crash"));
}

TEST_F(Remembering, SettingsOfTwoViewersAreMerged) {
  for (const char* name : {"a.rle", "b.rle", "c.rle"}) scratch.write(name, "3o!");
  start({.pattern = scratch / "a.rle"})->session.finish();
  const auto one = start({.pattern = scratch / "b.rle"});
  const auto other = start({.pattern = scratch / "c.rle"});
  one->perform({Action::NextTheme});
  one->session.finish();
  other->session.settings().window_size = {640, 480};
  other->session.open({.pattern = scratch / "a.rle"});
  other->settle();
  other->session.finish();

  const auto next = start();
  const Settings& settings = next->session.settings();
  EXPECT_EQ(next->session.looks().theme, &themes()[1]);
  EXPECT_TRUE(settings.window_size == glm::ivec2(640, 480));
  EXPECT_EQ(settings.folder, scratch.path());
  EXPECT_THAT(settings.recent_files,
              testing::UnorderedElementsAre(scratch / "a.rle", scratch / "b.rle", scratch / "c.rle"));
  EXPECT_EQ(settings.recent_files.front(), scratch / "a.rle");
}

TEST_F(Remembering, SettingsOfTheFirstVersionAreReadAndUnknownOnesKept) {
  scratch.write("viewer.json", R"({"version": 1, "theme": "light", "window_width": 800, "window_height": 600,
      "fullscreen": false, "author": "Ann", "folder": "/a", "recent_files": ["/a/b.rle"], "later": 7})");
  const Settings expected{"light", glm::ivec2(800, 600), false, "Ann", "/a", {"/a/b.rle"}};
  EXPECT_TRUE(read_settings(scratch / "viewer.json") == expected);
  store_settings(scratch / "viewer.json", {}, {.folder = "/not-utf8-\xFF"});
  EXPECT_EQ(read_settings(scratch / "viewer.json").theme, "light");
  EXPECT_THAT(scratch.read("viewer.json"), testing::HasSubstr("\"later\": 7"));
}

TEST_F(Remembering, DamagedSettingsGiveTheDefaultsAndAreMended) {
  const std::string file = scratch / "viewer.json";
  for (const std::string& text :
       {std::string(), std::string("{\"theme\": \"li"), std::string("[1]"), std::string(9, '\0'),
        "{\"a\":" + std::string(5000, '[') + std::string(5000, ']') + "}",
        std::string(R"({"theme": 3, "window_width": 1e30, "window_height": 600, "fullscreen": "no", "folder": "a",
                        "recent_files": [1, "b", {}], "author": null, "version": "x"})")}) {
    scratch.write("viewer.json", text);
    EXPECT_TRUE(read_settings(file) == Settings()) << text.substr(0, 20);
    store_settings(file, {}, {.theme = "light"});
    EXPECT_TRUE(read_settings(file) == Settings{.theme = "light"}) << text.substr(0, 20);
  }
  ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), S_IRWXU), 0);
  EXPECT_TRUE(read_settings(scratch / "pipe") == Settings());
  files.settings = file;
  scratch.write("viewer.json", R"({"theme": "no such theme"})");
  EXPECT_EQ(start()->session.looks().theme, &themes().front());
}

}  // namespace
}  // namespace wl

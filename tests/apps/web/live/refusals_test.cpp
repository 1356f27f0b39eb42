// What is refused, and that it changes nothing.
#include <fmt/core.h>

#include "tests/apps/web/live/test_page.hpp"
#include "tests/io/formats/helpers.hpp"
#include "tests/io/formats/zipped_files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scoped_variable.hpp"

namespace wl {
namespace {

using testing::HasSubstr;
using testing::Not;

PageJson changed_message(PageJson command, const PageJson& changes) {
  command.update(changes);
  return command;
}

/// A macrocell that is a full square of side 2^level.
std::string solid_macrocell(int level) {
  std::string text = "[M2]\n" + repeated_text("********$", 8) + "\n";
  for (int next = 4; next <= level; ++next) text += fmt::format("{0} {1} {1} {1} {1}\n", next, next - 3);
  return text;
}

void expect_untouched_glider(TestPage& page) {
  page.press("pause");
  EXPECT_EQ(page.state["board"]["id"], 1);
  EXPECT_EQ(page.state["board"]["rule"], "B3/S23");
  EXPECT_EQ(page.state["playback"]["can_undo"], false);
  EXPECT_EQ(page.frame.cells(), builtin_after("glider", 0));
}

TEST(LiveRefusals, EachLimitAndEachUnsoundFieldIsNamed) {
  const PageJson view = view_message();
  const PageJson soup{{"type", "soup"}, {"width", 5}, {"height", 5}};
  const PageJson paste{{"type", "paste"}, {"text", "o!"}, {"x", "0"}, {"y", "0"}};
  const std::vector<std::pair<PageJson, std::string>> cases{
      {{{"type", 7}}, "\"type\" must be text"},
      {{{"type", "step"}}, "has no \"by\""},
      {{{"type", "upload"}}, "is a binary message"},
      {{{"type", "ack"}, {"seq", 1000}}, "has not been sent"},
      {changed_message(view, {{"width", 4097}}), "from 1 to 4,096"},
      {changed_message(view, {{"height", 0}}), "from 1 to 4,096"},
      {changed_message(view, {{"width", 4096}, {"height", 1025}}), "4,194,304 pixels"},
      {changed_message(view, {{"zoom", 7.1}}), "from -8192 to 7"},
      {changed_message(view, {{"x", std::string(2601, '1')}}), "at most 2,600 digits"},
      {changed_message(view, {{"x", "0x10"}}), "\"x\" must be a whole number"},
      {changed_message(view, {{"mode", "spin"}}), "\"mode\" must be"},
      {changed_message(view, {{"rect", {"0", "0", "-1", "1"}}}), "at least one cell"},
      {changed_message(view, {{"inset", {1, 2}}}), "a list of 4"},
      {{{"type", "speed"}, {"notch", 99}}, "\"notch\" must be"},
      {step_message(std::string(1300, '9').c_str()), "at most 2^4096"},
      {{{"type", "go_to"}, {"generation", "-1"}}, "history begins at generation 0"},
      {stroke_message(std::vector<Point>(1025)), "a list of 1 to 1024"},
      {stroke_message({{0, 0}, {40'000, 0}, {0, 0}}), "65,536 cells"},
      {stroke_message({{kMaxCoordinate, 0}}), "within 2^60"},
      {changed_message(stroke_message({{9, 9}}), {{"state", 2}}), "no state 2"},
      {changed_message(paste, {{"text", ""}}), "it is empty"},
      {changed_message(paste, {{"text", "Dear reader, this is no pattern."}}), "the pasted text"},
      {changed_message(soup, {{"width", 16385}}), "from 1 to 16,384"},
      {changed_message(soup, {{"density", 1.5}}), "from 0 to 1"},
      {changed_message(soup, {{"seed", "-1"}}), "2^64 - 1"},
      {{{"type", "rule"}, {"rule", "B9/S"}}, "not 9"},
      {{{"type", "download"}, {"format", "wlife"}}, "\"format\" must be"}};
  ServedPattern served({.pattern = "glider"});
  TestPage other(*served.live);
  for (const auto& [command, cause] : cases) EXPECT_THAT(served.page.attempt(command), HasSubstr(cause));
  expect_untouched_glider(served.page);
  other.press("pause");
  EXPECT_THAT(other.all_text, Not(HasSubstr("notices")));
}

TEST(LiveRefusals, BytesThatAreNoMessageGetAnError) {
  using namespace std::string_literals;
  const std::vector<std::tuple<std::string, bool, std::string>> cases{
      {"", false, "JSON object"},
      {"[1]", false, "JSON object"},
      {"{\"type\":\"\xFF\"}", false, "UTF-8"},
      {R"({"type":"speed","notch":1e999})", false, "JSON object"},
      {std::string(1 << 20, '['), false, "too many values"},
      {std::string(kLongestLiveMessage + 1, ' '), false, "16"},
      {"\x01", true, "ends within its header"},
      {"\xFF\xFF\xFF\xFF{}", true, "ends within its header"},
      {"\x0E\0\0\0{\"type\":\"run\"}"s, true, "only an upload"}};
  ServedPattern served({.pattern = "glider"});
  TestPage& page = served.page;
  for (const auto& [message, binary, cause] : cases) {
    page.errors.clear();
    page.send_bytes(message, binary);
    page.await([&] { return !page.errors.empty(); });
    EXPECT_THAT(page.errors, HasSubstr(cause));
  }
  expect_untouched_glider(page);
}

TEST(LiveRefusals, AWatcherCanOnlyLookAndDownload) {
  ServedPattern served({.pattern = "glider"});
  TestPage watcher(*served.live, false);
  EXPECT_EQ(watcher.hello["can_edit"], false);
  EXPECT_EQ(watcher.hello["patterns"], PageJson::array());
  const PageJson fields = changed_message(stroke_message({{9, 9}}), PageJson::parse(R"({"notch": 1, "by": "1",
      "generation": "1", "pattern": "acorn", "x": "0", "y": "0", "rule": "B2/S", "width": 9, "height": 9})"));
  for (const char* type : {"run", "pause", "speed", "step", "go_to", "reset", "undo", "redo", "stroke", "paste", "open",
                           "clear", "rule", "soup"}) {
    EXPECT_EQ(watcher.attempt(changed_message(fields, {{"type", type}})), "this page can only watch") << type;
  }
  EXPECT_EQ(watcher.upload("a.rle", "o!"), "this page can only watch");
  EXPECT_EQ(Loaded(watcher.download()).cells, builtin_after("glider", 0));
  expect_untouched_glider(served.page);
}

TEST(LiveRefusals, ARefusalLeavesTheBoardRunning) {
  ServedPattern served({.pattern = "pulsar"});
  TestPage& page = served.page;
  page.press("run");
  EXPECT_NE(page.upload("a.rle", "x = 1, y = 1, rule = Nonsense\no!"), "");
  page.await([&, then = page.generation()] { return page.generation() > then + 2; });
  EXPECT_EQ(page.state["playback"]["running"], true);
}

TEST(LiveRefusals, NoMessageReachesAFileOrLearnsAPath) {
  const Scratch folder;
  const std::string place = folder.path();
  const auto rule_file = [](const char* name) {
    return fmt::format("@RULE {}\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0,1,0,1\n", name);
  };
  folder.write("Private.rule", rule_file("Private"));
  folder.write("Shared.rule", rule_file("Shared"));
  folder.write("private.rle", "x = 7, y = 1\n7o!");
  folder.write("start.rle", "x = 1, y = 1, rule = Shared\nA!");
  const ScopedVariable variable("WARPLIFE_RULES", place.c_str());
  std::string warnings;
  const auto live = make_live_board({.pattern = folder / "start.rle", .rule_folders = {place, folder / "absent"}},
                                    kOneThread, true, [&](const std::string& warning) { warnings += warning; });
  EXPECT_THAT(warnings, HasSubstr(folder / "absent"));

  TestPage page(*live);
  const auto expect_all_refused = [&page](const std::string& rule) {
    const std::string text = fmt::format("x = 1, y = 1, rule = {}\no!", rule);
    EXPECT_NE(page.attempt({{"type", "rule"}, {"rule", rule}}), "") << rule;
    EXPECT_NE(page.attempt({{"type", "paste"}, {"text", text}, {"x", "0"}, {"y", "0"}}), "") << rule;
    EXPECT_NE(page.upload("a.rle", text), "") << rule;
    EXPECT_NE(page.upload("a.zip", zipped_files({{"a.rle", text}})), "") << rule;
  };
  for (const char* rule : {"Private", "private", "Private.rule"}) expect_all_refused(rule);
  page.press("clear");  // The next board is as closed as the first.
  expect_all_refused("Private");
  EXPECT_THAT(page.all_text, Not(HasSubstr(place)));

  expect_all_refused(folder / "Private.rule");
  EXPECT_THAT(page.attempt({{"type", "open"}, {"pattern", folder / "private.rle"}}), HasSubstr("no built-in pattern"));
  EXPECT_NE(page.attempt({{"type", "open"}, {"text", folder / "private.rle"}}), "");
  EXPECT_NE(page.upload(folder / "a.rle", "x = 1, y = 1, rule = Private\no!"), "");

  // What is allowed: the upload's own rule, and the one that the server started with.
  EXPECT_EQ(page.upload("a.zip", zipped_files({{"a.rle", "x = 1, y = 1, rule = Ripen\nA!"},
                                               {"Ripen.rule", std::string(kRipenRule)}})),
            "");
  EXPECT_EQ(page.state["board"]["states"], 6);
  page.obey({{"type", "soup"}, {"width", 4}, {"height", 4}});
  EXPECT_EQ(page.state["board"]["rule"], "Ripen");
  page.obey({{"type", "rule"}, {"rule", "Shared"}});
  EXPECT_EQ(page.state["board"]["states"], 3);
}

TEST(LiveRefusals, ADownloadDoesNotDependOnTheServersGolly) {
  const Scratch folder;
  std::filesystem::create_directories(folder / "golly/Rules");
  folder.write("golly/Rules/Ripen.rule", std::string(kRipenRule));
  const ScopedVariable variable("XDG_DATA_DIRS", folder.path());
  ServedPattern served({.rule = "Ripen"});
  EXPECT_THAT(served.page.download(), HasSubstr("@RULE Ripen"));
}

TEST(LiveRefusals, BombsAndAbsurdPatternsLeaveTheBoardAsItWas) {
  ServedPattern served({.pattern = "glider"}, {.kind = BackendKind::Cpu, .threads = 1, .max_memory = 64 << 20});
  TestPage& page = served.page;
  EXPECT_THAT(page.upload("a.gz", gzipped_text(std::string(1 << 20, '\n'), 10)), HasSubstr("unpacks to more than"));
  for (const std::string& text :
       {solid_macrocell(30), solid_macrocell(40), std::string("x = 0, y = 0\n99999999999999o!")}) {
    EXPECT_NE(page.upload("a", text), "");
    EXPECT_NE(page.attempt({{"type", "paste"}, {"text", text}, {"x", "0"}, {"y", "0"}}), "");
  }
  EXPECT_NE(page.upload("a.mc", solid_macrocell(9000)), "");
  expect_untouched_glider(page);
}

TEST(LiveRefusals, ADownloadThatWouldBeTooLargeSaysWhatWillDo) {
  ServedPattern served({}, {.kind = BackendKind::HashLife, .threads = 1});
  ASSERT_EQ(served.page.upload("a.mc", solid_macrocell(20)), "");
  EXPECT_THAT(served.page.attempt({{"type", "download"}, {"format", "rle"}}), HasSubstr("try macrocell"));
  EXPECT_EQ(read_pattern(served.page.download("mc")).cells->census().population, BigInt(1) << 40);
}

}  // namespace
}  // namespace wl

#include "host/io/rules/rule_search.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "host/base/error.hpp"
#include "host/model/rules/look.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scoped_variable.hpp"

namespace wl {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A rule is told from others by its number of states.
std::string table_of_states(int states) {
  return fmt::format("@RULE Foo\n@TABLE\nn_states:{}\nneighborhood:oneDimensional\nsymmetries:none\n0,1,0,1\n", states);
}

class RuleSearchTest : public testing::Test {
 protected:
  void put(const std::string& path, const std::string& text) {
    std::filesystem::create_directories((folder_.path() / path).parent_path());
    folder_.write(path, text);
  }
  int states_of_rule(std::string_view name) { return find_rule(name, search_).shape().states; }

  Scratch folder_;
  ScopedVariable home_{"HOME", folder_ / "home"};
  ScopedVariable data_{"XDG_DATA_DIRS", folder_ / "share"};
  ScopedVariable rules_{"WARPLIFE_RULES", folder_ / "nowhere" + "::" + folder_ / "variable"};
  RuleSearch search_{.folders = {folder_ / "first", folder_ / "second"}};
};

TEST_F(RuleSearchTest, GoesInOrder) {
  EXPECT_EQ(states_of_rule("WireWorld"), 4);
  int states = 10;
  for (const std::string folder : {"share/golly/Rules", "home/.golly/Rules", "variable", "second", "first"}) {
    put(folder + "/WireWorld.rule", table_of_states(++states));
    EXPECT_EQ(states_of_rule("WireWorld"), states) << folder;
  }
  search_.embedded = {{"WireWorld", {table_of_states(20), "the pattern"}}};
  EXPECT_EQ(states_of_rule("wireworld"), 20);
}

TEST_F(RuleSearchTest, AMissingRuleListsThePlaces) {
  EXPECT_THAT([&] { find_rule("Foo", search_); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("'Foo.rule'"), HasSubstr(folder_ / "second"),
                                              HasSubstr(folder_ / "variable"), HasSubstr(folder_ / "home/.golly/Rules"),
                                              HasSubstr("--rule-dir"))));
  EXPECT_THAT([&] { find_rule("B9/S", search_); }, ThrowsMessage<InputError>(testing::EndsWith("not 9")));
}

TEST_F(RuleSearchTest, WithoutFilesNoFolderIsSearchedOrNamed) {
  for (const std::string folder : {"share/golly/Rules", "home/.golly/Rules", "variable", "first"}) {
    put(folder + "/Foo.rule", table_of_states(3));
  }
  search_.files = false;
  for (const std::string& name : {std::string("Foo"), std::string("foo"), folder_ / "first/Foo.rule"}) {
    EXPECT_THAT([&] { open_rule(name, search_); }, ThrowsMessage<InputError>(testing::Not(HasSubstr("golly"))));
  }
  EXPECT_EQ(states_of_rule("WireWorld"), 4);
  search_.embedded = {{"Foo", {table_of_states(20), "the pattern"}}};
  EXPECT_EQ(states_of_rule("Foo"), 20);
}

TEST_F(RuleSearchTest, AFaultyRuleNamesItsFileAndLine) {
  put("first/Foo.rule", table_of_states(3) + "0,1,7,1\n");
  put("second/Foo.rule", table_of_states(3));
  for (const char* name : {"Foo", "foo"}) {
    EXPECT_THAT(
        [&] { find_rule(name, search_); },
        ThrowsMessage<InputError>(AllOf(HasSubstr(folder_ / "first/Foo.rule, line 7: "), testing::EndsWith("'7'"))));
  }
}

TEST_F(RuleSearchTest, ANameStaysWithinTheFolders) {
  put("Outside.rule", table_of_states(3));
  put("first/Bare", table_of_states(3));
  put("first/sub/Deep.rule", table_of_states(3));
  for (const std::string& name :
       {std::string("../Outside"), std::string("..\\Outside"), folder_ / "Outside", folder_ / "Outside.rule",
        std::string("sub/Deep"), std::string("Bare\0", 5), std::string(5000, 'x')}) {
    EXPECT_THROW(find_rule(name, search_), InputError) << name;
  }
  put("first/sub_Deep.rule", table_of_states(5));
  EXPECT_EQ(states_of_rule("sub/Deep"), 5);
}

TEST_F(RuleSearchTest, AFileIsTheSameHoweverItWasSaved) {
  const std::string clean = table_of_states(3) + "@NAMES\n1 caf\xC3\xA9\n";
  put("first/Foo.rule", clean);
  const Rule expected = find_rule("Foo", search_);
  EXPECT_EQ(expected.file_text(), clean);
  std::string windows;
  for (const char c : table_of_states(3) + "@NAMES\n1 caf\xE9\n") windows += c == '\n' ? " \xA0\t\r\n" : std::string{c};
  std::string wide = "\xFF\xFE";
  for (const char c : windows) wide += {c, '\0'};
  for (const std::string& text : {"\xEF\xBB\xBF" + clean, windows, wide, clean.substr(0, clean.size() - 1)}) {
    put("first/Foo.rule", text);
    EXPECT_EQ(find_rule("Foo", search_), expected);
    EXPECT_EQ(find_rule("Foo", {.embedded = {{"Foo", {text, "an archive"}}}}), expected);
  }
}

TEST_F(RuleSearchTest, ColoursComeFromOtherFilesToo) {
  constexpr RuleLook::Colour kOwn{1, 2, 3};
  put("second/Foo-bar.rule", table_of_states(3) + "@NAMES\n1 own\n");
  put("second/Foo-shared.rule", "@RULE Foo-shared\n@COLORS\n1 1 2 3\n@NAMES\n1 shared\n");
  const Rule rule = find_rule("Foo-bar", search_);
  EXPECT_EQ(rule.look().colours[1], kOwn);
  EXPECT_EQ(rule.look().state_names[1], "own");
  EXPECT_EQ(Rule::from_file(rule.name(), {rule.file_text(), ""}).look().colours, rule.look().colours);

  for (const char* stem : {"Foo-bar", "345_2_4", "WireWorld"})
    put(fmt::format("first/{}.rule", stem), "@COLORS\n2 1 2 3\n");
  for (const char* name : {"Foo-bar", "Star Wars", "WireWorld"})
    EXPECT_EQ(find_rule(name, search_).look().colours[2], kOwn) << name;
}

TEST_F(RuleSearchTest, AFileReplacesAWellKnownNameOnlyIfItDiffers) {
  put("first/Seeds.rule", table_of_states(3));
  put("first/Life.rule", table_of_states(3));
  put("first/Gnarl.rule",
      "@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\nvar a={0,1}\nvar b={a}\nvar c={a}\nvar d={a}\nvar "
      "e={a}\nvar f={a}\n"
      "a,1,0,0,0,0,0,0,0,1\n1,0,0,0,0,0,0,0,0,0\n1,1,1,a,b,c,d,e,f,0\n");
  EXPECT_EQ(find_rule("Seeds", search_).name(), "Seeds");
  EXPECT_EQ(find_rule("Life", search_), Rule());
  EXPECT_EQ(find_rule("Gnarl", search_).name(), "B1/S1");
}

TEST_F(RuleSearchTest, ReadsOldTablesAndTrees) {
  put("first/Foo.table", "# Old\nn_states:3\nneighborhood:Moore\nsymmetries:none\n");
  put("first/Bar.tree", "num_states=3\nnum_neighbors=4\nnum_nodes=5\n1 0 2 1\n2 0 0 0\n3 1 1 1\n4 2 2 2\n5 3 3 3\n");
  EXPECT_EQ(states_of_rule("Foo"), 3);
  EXPECT_EQ(states_of_rule("Bar"), 3);
  put("second/Foo.rule", table_of_states(6));
  EXPECT_EQ(states_of_rule("Foo"), 6);
}

TEST_F(RuleSearchTest, AUserMayGiveAPath) {
  put("a:b/Bar.rule", table_of_states(5));
  put("Foo (1).rule", table_of_states(6));
  put("first/Baz.rule", table_of_states(7));
  const RuleAndGrid both = open_rule(folder_ / "a:b/Bar.rule:T20,10", search_);
  EXPECT_EQ(rule_string(both.rule, both.grid.value()), "Bar:T20,10");
  EXPECT_EQ(open_rule(folder_ / "a:b/Bar.rule", search_).grid, std::nullopt);
  EXPECT_EQ(open_rule(folder_ / "Foo (1).rule", search_).rule.name(), "Foo");
  EXPECT_EQ(open_rule("Baz.rule", search_).rule.shape().states, 7);
  EXPECT_EQ(open_rule("/2/3", search_).rule.name(), "/2/3");
  EXPECT_THAT([&] { open_rule(folder_ / "None.rule", search_); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("None.rule"), HasSubstr("No such file"))));
}

}  // namespace
}  // namespace wl

// Golly's zip archives: a pattern, with the rules that it needs.
#include <gmock/gmock.h>

#include "host/base/error.hpp"
#include "tests/io/formats/helpers.hpp"
#include "tests/io/formats/zipped_files.hpp"
#include "tests/support/process.hpp"

namespace wl {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <class Kind = InputError>
void expect_archive_refused(const std::string& bytes, const std::string& cause) {
  EXPECT_THAT([&] { read_pattern(bytes, {}, "a.zip"); },
              testing::ThrowsMessage<Kind>(AllOf(testing::StartsWith("a.zip"), HasSubstr(cause))));
}

TEST(Archive, GivesItsPatternUnderItsRule) {
  const Loaded file(zipped_files({{"__MACOSX/._p.rle", "junk"},
                                  {"README.txt", "3o!"},
                                  {"init.lua", "error()"},
                                  {"Rules/Ripen.rule", std::string(kRipenRule)},
                                  {"p.RLE.gz", gzipped_text("x = 2, y = 1, rule = Ripen\nAE!")}}));
  EXPECT_EQ(file.cells, draw("AE"));
  EXPECT_EQ(file.pattern.rule.file_text(), kRipenRule);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("scripts are not run: 'init.lua'")));
  EXPECT_EQ(Loaded(zipped_files({{"readme", "Hello"}, {"glider.txt", "bo$2bo$3o!"}})).cells, glider_cells());
}

TEST(Archive, OfSeveralPatternsGivesTheTopmostOrTheOneThatIsNamed) {
  const Scratch folder;
  const std::string bytes =
      zipped_files({{"more\\one.rle", "x = 1, y = 1\no!"}, {"two.rle", "2o!"}, {"../three.rle", "3o!"}});
  const Loaded file(bytes);
  EXPECT_EQ(file.cells, draw("OO"));
  EXPECT_THAT(file.warnings, ElementsAre(AllOf(HasSubstr("only 'two.rle' is read"), HasSubstr("'more/one.rle'"))));
  folder.write("a.zip", bytes);
  EXPECT_EQ(Cells(*open_pattern(folder / "a.zip/more/one.rle").cells), draw("O"));
  EXPECT_THAT([&] { open_pattern(folder / "a.zip/four.rle"); },
              testing::ThrowsMessage<InputError>(HasSubstr("no file 'four.rle'; it has 'more/one.rle'")));
  EXPECT_THAT(folder.names(), ElementsAre("a.zip"));
}

TEST(Archive, SaysWhatItLacksAndWhereItsFilesAreFaulty) {
  expect_archive_refused(zipped_files({{"make.lua", "g.new()"}}), "runs no scripts");
  expect_archive_refused(zipped_files({{"Ripen.rule", std::string(kRipenRule)}}), "--rule-dir");
  expect_archive_refused(zipped_files({{"p.rle", "x = 1, y = 1\n2bk!"}}), "a.zip/p.rle:2:3: 'k'");
  expect_archive_refused(zipped_files({{"p.rle", "x = 1, y = 1, rule = R\no!"}, {"R.rule", "@TABLE\nn_states:1"}}),
                         "a.zip/R.rule, line 2");
  expect_archive_refused(zipped_files({{"p.rle", zipped_files({{"q.rle", "3o!"}})}}), "within another");
}

TEST(Archive, DamageIsRefusedOrChangesNoCell) {
  const std::string whole = zipped_files({{"p.rle", "x = 3, y = 3\nbo$2bo$3o!"}});
  for (std::size_t at = 4; at < whole.size(); ++at) {
    expect_archive_refused(whole.substr(0, at), "cut short");
    std::string changed = whole;
    changed[at] ^= 4;
    try {
      EXPECT_EQ(Loaded(changed).cells, glider_cells()) << at;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("zip archive")) << at;
    }
  }
}

TEST(Archive, MayNotUnpackOutOfAllProportion) {
  const std::string start = "x=1,y=1\no!\nx=1,y=1,rule=B2/S\n";
  const std::string lines(9 << 20, '\n');
  expect_archive_refused<LimitError>(zipped_files({{"p.rle", start + lines}}), "unpacks to more than");
  expect_archive_refused<LimitError>(zipped_files({{"p.rle", "3o!"}, {"A.rule", lines}}), "unpacks to more than");
}

}  // namespace
}  // namespace wl

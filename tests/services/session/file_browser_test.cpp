#include "host/services/session/file_browser.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "host/io/formats/gzip.hpp"
#include "host/io/formats/read.hpp"
#include "host/services/session/folder.hpp"
#include "tests/services/session/sitting.hpp"
#include "tests/support/process.hpp"

namespace wl {
namespace {

class Browsing : public testing::Test {
 protected:
  using Names = std::vector<std::string>;

  void add(const std::string& name, const std::string& notes = "", const std::string& cells = "x = 3, y = 1\n3o!") {
    std::filesystem::create_directories((folder.path() / name).parent_path());
    folder.write(name, notes + cells);
  }

  void add_gzipped(const std::string& name, const std::string& text) {
    std::string packed;
    formats::write_gzipped([&](std::string_view bytes) { packed += bytes; },
                           [&](const formats::TextSink& sink) { sink(text); });
    folder.write(name, packed);
  }

  Names found(const std::string& text) {
    browser.type(text);
    EXPECT_TRUE(eventually([&] { return browser.collect(), !browser.busy(); }));
    Names names;
    for (int row = 0; row < browser.count(); ++row) {
      names.push_back(std::filesystem::path(browser.row(row).place) / browser.row(row).name);
    }
    return names;
  }

  FilePreview previewed(const std::string& name) {
    browser.previews().want({folder / name});
    const auto made = [&] { return browser.collect(), browser.previews().find(folder / name) != nullptr; };
    return eventually(made) ? *browser.previews().find(folder / name) : FilePreview{};
  }

  Scratch folder;
  FileBrowser browser{[] {}};
};

TEST_F(Browsing, FindsAFileAmongThousandsByNameTitleAndComment) {
  for (int number = 0; number < 4400; ++number) add(fmt::format("p{}.rle", number), "#C A blinker\n");
  add("snarkloop.rle");
  add("p43-snark.rle");
  add("zz.rle", "#N Snark\n#O Mike Playle\n");
  add("deep/er/gun.rle", "#C This gun is made of a great many parts, and four SNARKS turn its stream.\n");
  add("Snarks/other.cells", "", "OOO\n");
  browser.show_folder(folder.path());
  EXPECT_EQ(found("").size(), 4405U);
  EXPECT_EQ(browser.selected(), std::nullopt);
  EXPECT_EQ(found("snark"),
            (Names{"zz.rle", "Snarks", "snarkloop.rle", "p43-snark.rle", "Snarks/other.cells", "deep/er/gun.rle"}));
  EXPECT_EQ(browser.selected(), 0);
  EXPECT_EQ(browser.query().excerpt(browser.row(5)), "\u2026many parts, and four SNARKS turn its stream.");
  EXPECT_EQ(found(" stream  snark "), Names{"deep/er/gun.rle"});
  EXPECT_EQ(found("playle"), Names{"zz.rle"});
  EXPECT_EQ(found("p440").size(), 1U);
  EXPECT_EQ(found("snark boojum"), Names{});
  EXPECT_EQ(found("").size(), 4405U);
}

TEST_F(Browsing, MatchesEitherCaseInAnyAlphabet) {
  add("a.rle", "#N \u041f\u041b\u0410\u041d\u0415\u0420\n");
  add("b.rle", "#O G\u00f6ran\n");
  add("c.rle", "#C \u6ed1\u7fd4\n#C \u03bf\u03b4\u03cc\u03c2 here\n");
  add("goran.rle");
  browser.show_folder(folder.path());
  EXPECT_EQ(found("\u043b\u0430\u043d"), Names{"a.rle"});
  EXPECT_EQ(found("g\u00d6RAN"), Names{"b.rle"});
  EXPECT_EQ(found("\u7fd4"), Names{"c.rle"});
  EXPECT_EQ(found("\u7fd4\u6ed1"), Names{});
  ASSERT_EQ(found("\u039f\u0394\u038c\u03a3"), Names{"c.rle"});
  EXPECT_EQ(browser.query().excerpt(browser.row(0)), "\u03bf\u03b4\u03cc\u03c2 here");
}

TEST_F(Browsing, SkimsTheNotesThatOpeningGivesHoweverTheFileIsSaved) {
  const std::string rle = "#CXRLE Pos=1,1\r\n#N Caf\xE9\r\n#O Someone\r\n#C first\r\nx = 3, y = 1\r\n3o!\r\nlast\r\n";
  folder.write("a.rle", rle);
  add_gzipped("b.rle.gz", rle);
  std::string wide = "\xFF\xFE";
  for (const char letter : rle) wide += {letter, '\0'};
  folder.write("c.rle", wide);
  folder.write("d.cells", "\xEF\xBB\xBF!Name: Bar\n!Author: Nobody\n!three cells\nOOO\n");
  folder.write("e.lif", "#Life 1.05\n#D three cells\n#P 0 0\n***\n");
  for (const std::string& name : folder.names()) {
    const Notes notes = skim_notes(folder / name);
    EXPECT_FALSE(notes.comments.empty()) << name;
    EXPECT_EQ(notes, open_pattern(folder / name).notes) << name;
  }
}

TEST_F(Browsing, FollowsATypedPathAndKeepsOtherSlashesAsWords) {
  add("a.rle", "#C Runs in B36/S23\n");
  add("guns/gosper.rle");
  add("guns/simkin.rle");
  browser.show_folder(folder.path());
  EXPECT_EQ(found("guns/"), (Names{"gosper.rle", "simkin.rle"}));
  EXPECT_EQ(found(folder / "guns/sim"), Names{"simkin.rle"});
  EXPECT_EQ(found("b36/s23"), Names{"a.rle"});
  EXPECT_EQ(browser.listed(), folder.path());
}

TEST_F(Browsing, ListsRecentFilesInTheirOrderAndKeepsTheChosenRow) {
  add("b.rle", "#C ship\n");
  add("a.rle");
  add("ship.rle");
  browser.show_files({folder / "b.rle", folder / "gone.rle", folder / "a.rle"});
  EXPECT_EQ(found(""), (Names{folder / "b.rle", folder / "a.rle"}));
  browser.select(9);
  EXPECT_EQ(browser.selected(), 1);
  EXPECT_EQ(found("ship"), Names{folder / "b.rle"});
  EXPECT_FALSE(browser.chosen());
  browser.show_folder(folder.path());
  EXPECT_EQ(found("ship"), (Names{"ship.rle", "b.rle"}));
}

TEST_F(Browsing, IsNotHeldUpByPipesLoopsOrBadAndHugeFiles) {
  add("sub/good.rle", "#N Good\n");
  add("bad.rle", "#N Good too\n", "x = 1, y = 1, rule = NoSuchRule\no!");
  add("vast.rle", "", "x = 0, y = 0\n900000000000o!");
  add("huge.rle", "#C good start\n");
  std::filesystem::resize_file(folder / "huge.rle", std::uintmax_t{1} << 36);
  add_gzipped("packed.rle.gz", "x = 1, y = 1\n" + std::string(9 << 20, 'b') + "o!");
  ASSERT_EQ(mkfifo((folder / "good pipe.rle").c_str(), 0600), 0);
  std::filesystem::create_symlink("good pipe.rle", folder / "good link.rle");
  std::filesystem::create_symlink("good loop.rle", folder / "good loop.rle");
  std::filesystem::create_directory_symlink("..", folder / "sub/up");
  browser.show_folder(folder.path());
  EXPECT_EQ(found(""), (Names{"sub", "bad.rle", "huge.rle", "packed.rle.gz", "vast.rle"}));
  EXPECT_EQ(found("good").front(), "sub/good.rle");
  EXPECT_EQ(found("good.rle").size(), 1U);

  for (const char* name : {"huge.rle", "packed.rle.gz", "vast.rle"}) EXPECT_TRUE(previewed(name).too_large) << name;
  EXPECT_TRUE(previewed("bad.rle").problem.starts_with("bad.rle:2:")) << previewed("bad.rle").problem;
  EXPECT_EQ(previewed("good pipe.rle").problem, "it is not an ordinary file");
  const FilePreview good = previewed("sub/good.rle");
  ASSERT_NE(good.thumbnail, nullptr);
  EXPECT_EQ(good.thumbnail->samples, std::vector<Shade>(3, kFullShade));
  EXPECT_EQ(browser.previews().find(folder / "never wanted.rle"), nullptr);
}

TEST_F(Browsing, FindsAndShowsGollysCollection) {
  const std::optional<std::filesystem::path> golly = golly_patterns_folder();
  if (!golly) GTEST_SKIP() << "Golly is not installed";
  browser.show_folder(*golly);
  ASSERT_FALSE(found("rabbits").empty());
  const FilePreview preview = preview_file(browser.row(0).path, {});
  ASSERT_NE(preview.thumbnail, nullptr) << preview.problem;
  EXPECT_EQ(preview.thumbnail->census.population, 9);
}

TEST_F(Browsing, KeysGoThroughAFoldersPatternsAndPastABadOne) {
  for (const char* name : {"a.rle", "B.rle", "d.rle", "e.rle", "sub.rle/f.rle"}) add(name);
  folder.write("c.rle", "x = 1, y = 1, rule = NoSuchRule\no!");
  folder.write("b.png", "");
  Sitting sitting({.pattern = folder / "a.rle"});
  const auto name = [&] { return sitting.session.document().name; };
  sitting.perform({Action::PreviousFile});
  EXPECT_EQ(sitting.last_notice(), "This is the first pattern of its folder");
  sitting.perform({Action::NextFile});
  EXPECT_EQ(name(), "B.rle");
  EXPECT_EQ(sitting.last_notice(), "B.rle  \u00b7  2 of 5");
  sitting.perform({Action::NextFile});
  EXPECT_EQ(name(), "B.rle");
  sitting.perform({Action::NextFile, Action::NextFile, Action::NextFile});
  EXPECT_EQ(name(), "e.rle");

  sitting.session.open({.pattern = folder / "B.rle"});
  sitting.settle();
  sitting.perform({Action::PreviousFile});
  EXPECT_EQ(name(), "a.rle");

  // Edits are asked about, and staying with them does not skip a file.
  sitting.paste("o!", {9, 9});
  sitting.perform({Action::NextFile});
  EXPECT_EQ(sitting.session.dialog(), Dialog::Unsaved);
  sitting.perform({Action::Escape, Action::NextFile});
  sitting.session.discard_edits();
  sitting.settle();
  EXPECT_EQ(name(), "B.rle");
  sitting.perform({Action::PreviousFile});
  EXPECT_EQ(name(), "a.rle");
}

}  // namespace
}  // namespace wl

// .npy and PBM. tests/apps/cli/test_arrays.py compares them with NumPy's and Pillow's.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "host/base/error.hpp"
#include "host/io/formats/write.hpp"
#include "tests/io/formats/helpers.hpp"

namespace wl {
namespace {

std::string npy_with_header(std::string_view header, std::string_view elements) {
  return fmt::format("\x93NUMPY\1{0}{1}{0}{2}{3}", '\0', static_cast<char>(header.size()), header, elements);
}

std::string npy_file(std::string_view type, std::string_view shape, std::string_view elements, bool fortran = false) {
  return npy_with_header(
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, fortran ? "True" : "False", shape),
      elements);
}

std::string array_refusal(std::string_view bytes, const ReadOptions& options = {}) {
  try {
    read_pattern(bytes, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "it was read";
}

constexpr std::string_view kGliderStates("\0\1\0\0\0\1\1\1\1", 9);

TEST(Arrays, AGliderIsTheSameHoweverItWasSaved) {
  std::string wide = "\xFF\xFE";
  for (const char c : std::string_view("P1\r\n3 3\r\n010\r\n001\r\n111\r\n")) wide += {c, '\0'};
  for (const std::string& file : std::vector<std::string>{
           npy_file("|u1", "3, 3", kGliderStates),
           npy_file("|b1", "3L, 3L", std::string_view("\0\0\377\1\0\2\0\1\1", 9), true),
           npy_with_header(R"({"shape":(3,3,),"fortran_order":False,"descr":"i1"})", kGliderStates), "P1 3 3 010001111",
           "\xEF\xBB\xBFP1\r\n# a\r\n3#b\r\n\t3\r\n0 1 0 # c 1\r\n\r\n0 0 1\r1 1 1\r\n# d",
           "P1\n#" + std::string(100'000, 'c') + "\n3 3\n010001111", wide, "P4\n3 3\n\x40\x20\xE0",
           "P4 3 3 \x5F\x3F\xFF\n", "P4\r\n3 3\r\n\x40\x20\xE0", "P4\n#Rubbish\n3 3#c\n\x40\x20\xE0",
           gzipped_text("P4\n3 3\n\x40\x20\xE0")}) {
    const Loaded loaded(file);
    EXPECT_EQ(loaded.cells, file.starts_with("\x93") ? glider_cells({-1, -1}) : glider_cells()) << file.substr(0, 80);
    EXPECT_TRUE(loaded.warnings.empty()) << file.substr(0, 80);
  }
}

TEST(Arrays, BitsMayLookLikeBlanksAndComments) {
  EXPECT_EQ(Loaded("P4\n8 3\r\n# ").cells, draw("....O.O./..O...OO/..O....."));
}

TEST(Arrays, PbmThatFillsItsGridKeepsItsMargins) {
  EXPECT_EQ(Loaded("P1 4 3 0000 0000 0011", {.grid = Grid::parse("T4,3")}).cells, draw("OO", {0, 1}));
}

TEST(Arrays, ATitleIsNotTakenForPbm) {
  for (const char* text :
       {"P4\nx = 3, y = 3\nbo$2bo$3o!", "P1\n#C 3 3\n.O.\n..O\nOOO", "P4\n010\n001\n111", "P1\n0 1 0\n0 0 1\n1 1 1",
        "P2\n1 2\n2 2\n0 2\n2 1\n1 0", "P4 3 cells wide\n.O.\n..O\nOOO"}) {
    EXPECT_EQ(Loaded(text).cells, glider_cells()) << text;
  }
}

TEST(Arrays, RefusalsNameTheirCause) {
  const std::pair<std::string, const char*> cases[] = {
      {npy_file("<f8", "1, 1", "12345678"), "floats ('<f8')"},
      {npy_file("|O", "1, 1", "x"), "another type"},
      {npy_file("|u1", "9,", kGliderStates), "'(9)', and a board has two dimensions"},
      {npy_file("|u1", "3, 4", kGliderStates), "9 of its 12 elements"},
      {npy_file("|u1", "33554432, 33554432", kGliderStates), "cut short"},
      {npy_file("|u1", "99999999999999999999, 2", ""), "2^50"},
      {npy_file("|u1", "-3, 3", kGliderStates), "a whole number"},
      {npy_file("|u1", "2, 3", "\1\1\1\2\1\1"), "array[1, 0] is 2, and the rule 'B3/S23' has only the states 0 to 1"},
      {npy_file("|u1", "2, 3", "\1\1\1\2\1\1", true), "array[1, 1] is 2"},
      {npy_file(">u2", "1, 1", "\1\1"), "is 257"},
      {npy_with_header("{'descr': [('a', '|u1')]}", ""), "records"},
      {npy_with_header("{'descr': '|u1'}", ""), "lacks"},
      {"\x93NUMPY\4\1", "version 4"},
      {"P2\n3 1\n1\n0 1 0\n", "PGM or PPM"},
      {"P5 2 1 255\n\xFF\xFF", "PGM or PPM"},
      {"P1\n3", "needs a width and a height"},
      {"P1\n3 3\n010\n001\n11", "ends in row 3"},
      {"P1\r\n3 3\r\n010\r\n0 2 1\r\n111", "text:4:3: '2' is not a pixel"},
      {"P1 3 2 010 001 111", "text:1:16: there is more than the 3x2 pixels"},
      {"P4\n3 2\n\x40\x20\xE0", "more than the 3x2 pixels"},
  };
  for (const auto& [file, cause] : cases) {
    EXPECT_NE(array_refusal(file).find(cause), std::string::npos) << cause << ": " << array_refusal(file);
  }
  EXPECT_NE(array_refusal(npy_file("|i1", "1, 1", "\xFF"), {.rule_name = "/2/256"}).find("is -1"), std::string::npos);
  const std::string full = "P4\n512 512\n" + std::string(32'768, '\xFF');
  EXPECT_NE(array_refusal(full, {.max_memory = 10'000}).find("--max-memory"), std::string::npos);
}

TEST(Arrays, AFileThatIsCutAnywhereIsRefused) {
  for (const std::string& file : {npy_file("|u1", "3, 3", kGliderStates), std::string("P4\n3 3\n\x40\x20\xE0")}) {
    for (std::size_t size = 0; size < file.size(); ++size) {
      EXPECT_THROW(read_pattern(file.substr(0, size)), InputError) << size;
    }
  }
}

TEST(Arrays, WhatIsLeftOutGivesAWarning) {
  const std::string npy = npy_file("|u1", "3, 3", kGliderStates);
  EXPECT_EQ(Loaded(npy + npy).warnings,
            std::vector<std::string>{"text: a second array follows the first, and is not read"});
  EXPECT_EQ(Loaded("P1 1 1 1\nP1 1 1 0").warnings.size(), 1);
  const Loaded clipped(npy, {.grid = Grid::parse("T3,2")});
  EXPECT_EQ(clipped.cells, draw(".O./..O", {-1, -1}));
  EXPECT_NE(clipped.warnings.at(0).find("3 live cells lie outside"), std::string::npos);
}

TEST(Arrays, PbmKeepsAllThatAPatternHas) {
  for (const char* text :
       {"#N A\n#O B\n#C #R B2/S\n#C 3 3\n#CXRLE Pos=-70,5 Gen=12\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23:K71*,130\nbo$2bo$3o!", "x = 0, y = 0, rule = B3/S23:T9,0\n!",
        "#CXRLE Pos=1000000000000000000000000,-3\nx = 3, y = 3\nbo$2bo$3o!"}) {
    const Pattern pattern = read_pattern(text);
    EXPECT_EQ(pattern_text(read_pattern(pattern_text(pattern, Format::Pbm))), pattern_text(pattern)) << text;
  }
}

TEST(Arrays, ThoseOfSeveralPiecesComeBackWhole) {
  for (const char* grid : {"P4194321,2", "P2100,2100"}) {
    const Rect whole = Grid::parse(grid).bounds();
    Cells cells = reference_soup(Rect{whole.right - 150, whole.bottom - 150, whole.right, whole.bottom}.clipped(whole),
                                 soup_recipe(1, 0.5));
    cells.set({whole.left, whole.top});
    const Pattern pattern{.grid = Grid::parse(grid), .cells = borrow_cells(cells)};
    for (const Format format : {Format::Npy, Format::Pbm})
      EXPECT_EQ(Loaded(pattern_text(pattern, format)).cells, cells);
  }
}

TEST(Arrays, EmptySpaceMayPackBetterThanTextMay) {
  const std::string file =
      gzipped_text(npy_file("|u1", "257, 1048576", "")) + repeated_text(gzipped_text(std::string(1 << 20, '\0')), 256);
  EXPECT_EQ(read_pattern(file + gzipped_text(std::string(1 << 20, '\1'))).cells->census().population, 1 << 20);
}

}  // namespace
}  // namespace wl

// Bad usage and limits.
#include "tests/apps/cli/fixture.hpp"

namespace wl {
namespace {

using Refusals = ProgramTest;

TEST_F(Refusals, BadUsageNamesItsCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"acorn", "'acorn' is not a command"},
      {"run", "nothing to run"},
      {"run acorn --bogus", "--bogus"},
      {"run acorn glider", "glider"},
      {"run acorn -g", "--generations"},
      {"run acorn -g -5", "--generations: '-5' is not a whole number"},
      {"run acorn -g 1 --to 2", "not both"},
      {"run acorn --soup 5x5", "not both"},
      {"run acorn --seed 4", "need --soup"},
      {"run acorn --soup-id a1", "a pattern or --soup-id, not both"},
      {"run --soup 5x5 --soup-id a1", "--soup or --soup-id, not both"},
      {"run acorn --symmetry C1", "needs --soup-id"},
      {"run --soup-id a1 --symmetry C3", "--symmetry: 'C3' is not a symmetry"},
      {"run --soup-id 'a\n1'", "--soup-id: a soup's id"},
      {"run --soup 0x5", "each side"},
      {"run --soup 5x5 --density 1.5", "--density: '1.5'"},
      {"run acorn --grid torus", "needs a size"},
      {"run acorn --rule B3/S23:T9,9 --grid plane:9x9", "different grids"},
      {"run acorn --backend quantum", "use auto, cuda, cpu or hashlife"},
      {"run acorn --threads 0", "--threads"},
      {"run acorn -o ''", "--output: the value is empty"},
      {"run acorn -o out.docx", "out.docx"},
      {"run acorn -o a.rle --checkpoint ./a.rle", "two outputs"},
      {"run acorn -o - --json", "--json needs standard output"},
      {"run acorn -o /dev/fd/1 --json", "--json needs standard output"},
      {"run acorn -o - --stats /dev/stdout", "two outputs"},
      {"run acorn --stats s.csv.gz", ".gz"},
      {"run acorn --every 5", "--every needs"},
      {"run acorn --size 50x50", "need a picture"},
      {"run acorn --grid-lines -o a.rle", "need a picture"},
      {"run acorn --region 0,0,5 -o a.wlife", "never cropped"},
      {"run acorn --snapshot a.mp4", "holds a whole run"},
      {"run acorn --rule /2/3 -o a.pbm", "only live and dead"},
      {"run acorn --checkpoint-every 5", "needs --checkpoint"},
      {"run acorn --checkpoint c.wlife --checkpoint-every 5y", "30s"},
      {"run acorn -o a.png --theme pink", "colour-blind"},
  };
  for (const auto& [arguments, cause] : cases) expect_refusal(std::string("warplife ") + arguments, 2, cause);
  EXPECT_TRUE(folder_.names().empty());
}

TEST_F(Refusals, ABadFileIsNamedWithLineAndColumn) {
  folder_.write("bad.rle", "x = 3, y = 3\nbo$2b%$3o!\n");
  expect_refusal("warplife run bad.rle", 2, "bad.rle:2:6");
}

TEST_F(Refusals, ARunCannotGoBack) {
  expect_refusal("warplife run acorn -g 9 -q -o - | warplife run - --to 8", 2, "already at generation 9");
}

TEST_F(Refusals, ControlCharactersInAMessageDoNotReachTheTerminal) {
  expect_refusal(R"(warplife run acorn -g $'1\e[2J')", 2, "1?[2J");
  expect_refusal(R"(warplife run acorn -o $'absent/a\xC2\x9B2J\x7F.rle')", 1, "absent/a  2J .rle");
}

TEST_F(Refusals, ANamedBackEndNeverFallsBack) {
  expect_refusal("CUDA_VISIBLE_DEVICES= warplife run acorn --backend cuda", 3, "error: ");
  expect_refusal("warplife run acorn --backend cpu --simd mmx", 3, "portable");
}

TEST_F(Refusals, ABoardThatCannotFitIsRefusedWithTheNeedAndTheLimit) {
  expect_refusal("warplife run --soup 4000000x4000000 --max-memory 1G", 3, "TiB");
  expect_refusal("warplife run --soup 4000000x4000000 --max-memory 1G", 3, "1.0 GiB");
  expect_refusal("echo '100000000000o!' | warplife run - --max-memory 1G", 3, "1.0 GiB");
}

TEST_F(Refusals, AnEndlessGifIsRefusedWithAWayForward) {
  expect_refusal("warplife run acorn -g 1e6 -o a.gif", 3, "--every 5000");
}

TEST_F(Refusals, UlimitIsALimitToo) {
#ifdef WARPLIFE_ADDRESS_SANITIZER
  GTEST_SKIP() << "AddressSanitizer cannot start with so little address space";
#endif
  for (const std::string limit : {"ulimit -v 400000; ", "ulimit -d 400000; "}) {
    expect_refusal(limit + "warplife run --soup 100000x100000 -g 1", 3, "GiB");
    EXPECT_EQ(json_at(output(limit + "warplife run acorn -g 5206 --json"), "/population"), "633");
  }
  // A thread that cannot be started would end the process.
  EXPECT_EQ(json_at(run("ulimit -v 290000; CUDA_VISIBLE_DEVICES= warplife doctor --json").out, "/threads"), "1");
}

TEST_F(Refusals, APatternThatOutgrowsMemoryStopsAtAWholeGenerationAndCanResume) {
  folder_.write("out.rle", "precious");
  const std::string growing = "warplife run --soup 8x8 --rule B1/S --backend cpu --threads 2 --json ";
  const Finished stopped = run(growing + "-g 1e9 --max-memory 2M -o out.rle --checkpoint c.wlife");
  ASSERT_EQ(stopped.status, 3) << stopped;
  EXPECT_EQ(json_at(stopped.out, "/outcome"), R"("limit")");
  EXPECT_TRUE(holds_text(stopped.err, "2.0 MiB"));
  EXPECT_EQ(folder_.read("out.rle"), "precious");

  const std::string digest = json_at(output(growing + "-g " + json_at(stopped.out, "/generation")), "/digest");
  EXPECT_EQ(json_at(stopped.out, "/digest"), digest);
  EXPECT_EQ(json_at(output("warplife run c.wlife --json"), "/digest"), digest);
}

}  // namespace
}  // namespace wl

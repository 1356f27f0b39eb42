// The libFuzzer target for each reader; the program's name says which. Any input must either be refused with an
// Error, or give a pattern that comes back unchanged from a file.
#include <zstd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

#include "host/base/error.hpp"
#include "host/io/checkpoint/bytes.hpp"
#include "host/io/checkpoint/chunks.hpp"
#include "host/io/formats/arrays.hpp"
#include "host/io/formats/gzip.hpp"
#include "host/io/formats/read.hpp"
#include "host/io/formats/write.hpp"

namespace wl {
namespace {

void require_of_reader(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::abort();
}

/// An archive that stores `pattern` and a rule file, with right sums.
std::string fuzzed_archive(std::string_view pattern) {
  using wlife::put;
  std::string files;
  std::string directory;
  for (const auto& [name, bytes] : {std::pair<std::string_view, std::string_view>{"a/p.rle", pattern},
                                    {"F.rule", "@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n"}}) {
    std::string fields("\24\0\0\0\0\0\0\0\0\0", 10);  // Version 2.0, and no flags, method, time or date.
    for (const std::uint32_t number : {std::size_t{wlife::checksum(bytes)}, bytes.size(), bytes.size(), name.size()})
      put(fields, number);
    directory += std::string("PK\1\2\24\0", 6) + fields + std::string(10, '\0');
    put(directory, static_cast<std::uint32_t>(files.size()));
    directory += name;
    files.append("PK\3\4").append(fields).append(name).append(bytes);
  }
  std::string end("PK\5\6\0\0\0\0\2\0\2\0", 12);
  for (const std::uint32_t number : {directory.size(), files.size()}) put(end, number);
  return files + directory + end + std::string(2, '\0');
}

/// A checkpoint of three planes, with right sums, whose tree is `nodes`.
std::string fuzzed_checkpoint(std::string_view nodes) {
  constexpr std::size_t kNodeBytes = 26;
  const std::size_t count = nodes.size() / kNodeBytes;
  std::string chunk(ZSTD_compressBound(nodes.size()), '\0');
  chunk.resize(ZSTD_compress(chunk.data(), chunk.size(), nodes.data(), count * kNodeBytes, 1));
  const std::string head = wlife::encode_head({.rule = Rule::parse("/2/6")}, wlife::TreeCorner{});
  const wlife::ChunkEntry entry{head.size(), static_cast<std::uint32_t>(chunk.size()), wlife::checksum(chunk),
                                static_cast<std::uint32_t>(count)};
  return head + chunk + wlife::encode_tail({&entry, 1});
}

/// A sound header, of a type, order and shape that the first four bytes choose, and then the rest.
std::string fuzzed_array(std::string_view input) {
  const auto choice = [&](std::size_t at) { return at < input.size() ? static_cast<unsigned char>(input[at]) : 0; };
  constexpr std::array kTypes{"|b1", "|i1", "|u1", "<i2", ">u2", ">i4", "<u4", "<i8", ">u8"};
  const std::string header = std::string("{'descr':'") + kTypes[choice(0) % kTypes.size()] +
                             "','fortran_order':" + (choice(1) % 2 == 0 ? "False" : "True") + ",'shape':(" +
                             std::to_string(choice(2)) + "," + std::to_string(choice(3)) + ")}";
  std::string file("\x93NUMPY\2\0", 8);
  wlife::put(file, static_cast<std::uint32_t>(header.size()));
  return file + header + std::string(input.substr(std::min<std::size_t>(input.size(), 4)));
}

/// The input behind what sends it to the reader.
std::string fuzzed_file(std::string_view input) {
  const std::string_view reader = program_invocation_short_name + std::strlen("fuzz_");
  if (reader == "checkpoint") return fuzzed_checkpoint(input);
  if (reader == "npy") return fuzzed_array(input);
  if (reader == "npy_header") {
    std::string file("\x93NUMPY\3\0", 8);
    wlife::put(file, static_cast<std::uint32_t>(input.size()));
    return file + std::string(input) + std::string(64, '\1');
  }
  if (reader == "gzip" || reader == "zip") {
    // A sound file, with a byte changed as the first two of the input say. Random ones would all fail their sums.
    const std::string_view content = input.substr(input.size() < 2 ? 0 : 2);
    std::string packed;
    if (reader == "zip") {
      packed = fuzzed_archive(content);
    } else {
      formats::write_gzipped([&](std::string_view bytes) { packed += bytes; },
                             [&](const formats::TextSink& sink) { sink(content); });
    }
    const std::size_t at = input.size() < 2 ? packed.size() : static_cast<unsigned char>(input[0]);
    if (at < packed.size()) packed[at] = input[1];
    return packed;
  }
  const std::map<std::string_view, std::string> starts{
      {"any", ""},
      {"apgcode", "xp2_"},
      {"history", "x = 3, y = 3, rule = LifeSuper"},
      {"life105", "#Life 1.05\n#P 0 0\n"},
      {"life106", "#Life 1.06\n0 0\n"},
      {"macrocell", "[M2]\n"},
      {"mcell", "#MCell 4.20\n"},
      {"pbm", "P4\n"},
      {"plain_pbm", "P1\n"},
      {"plaintext", "!Name:\n.O\n"},
      {"rle", "x = 3, y = 3"},
      {"rule", "x = 3, y = 3, rule = "},
      {"rule_after_cells",
       "x = 3, y = 1, rule = F\nABA!\n@RULE F\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:"},
      {"state_macrocell", "[M2]\n#R /2/200\n1 0 1 2 199\n"},
      {"state_rle", "x = 3, y = 3, rule = /2/200"},
  };
  return starts.at(reader) + std::string(input) + (reader == "rule" ? "\nbo$2bo$3o!" : "");
}

void check_round_trip(const Pattern& pattern, Format format) {
  const Census census = pattern.cells->census();
  if (census.population > 5000) return;
  const BigRect box = formats::array_extent(format == Format::Pbm ? pattern.grid : Grid(), census.bounds);
  if ((format == Format::Plaintext || format == Format::Pbm) && (box.width + 1) * (box.height + 1) > 100'000) return;
  if (pattern.rule.shape().states > 2 && format != Format::Macrocell) format = Format::Rle;
  if (pattern.rule.family() == RuleFamily::RuleFile) format = Format::Rle;  // No other text holds the rule.
  std::string text;
  try {
    text = pattern_text(pattern, format);
  } catch (const LimitError&) {
    return;
  }
  const Pattern back = read_pattern(text, {.max_memory = 1 << 30, .rule_search = {.marks = true}});
  require_of_reader(back.cells->census() == census, "the census survives");
  require_of_reader(Cells(*back.cells) == Cells(*pattern.cells), "the cells survive");
  require_of_reader(back.generation == pattern.generation, "the generation survives");
  require_of_reader(
      back.rule.name() == pattern.rule.name() && back.rule.shape() == pattern.rule.shape() && back.grid == pattern.grid,
      "the rule and the grid survive");
}

void fuzz_reader(std::string_view input) {
  Pattern pattern;
  try {
    pattern = read_pattern(
        fuzzed_file(input),
        {.max_memory = 1 << 18, .warn = [](const std::string&) {}, .rule_search = {.marks = input.size() % 2 == 0}});
  } catch (const Error&) {
    return;
  }
  // An .npy file keeps too little to be compared.
  constexpr std::array kFormats{Format::Rle,     Format::Plaintext, Format::Life105,
                                Format::Life106, Format::Macrocell, Format::Pbm};
  check_round_trip(pattern, kFormats[input.size() % kFormats.size()]);
}

}  // namespace
}  // namespace wl

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  wl::fuzz_reader({reinterpret_cast<const char*>(data), size});
  return 0;
}

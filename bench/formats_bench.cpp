// Reading and writing a soup in each format, in bytes of text per second. The RLE is 200 MB.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <random>

#include "host/io/formats/read.hpp"
#include "host/io/formats/write.hpp"

namespace wl {
namespace {

Pattern square_soup(std::int64_t side) {
  std::mt19937_64 random(1);
  auto cells = std::make_shared<Cells>();
  for (std::int64_t y = 0; y < side; y += kBlockSide) {
    for (std::int64_t x = 0; x < side; x += kBlockSide) {
      for (std::uint64_t& row : cells->block_at({x, y}).rows) row = random();
    }
  }
  return {.cells = std::move(cells)};
}

void read_soup(benchmark::State& state, Format format, std::int64_t side) {
  const std::string text = pattern_text(square_soup(side), format);
  for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(read_pattern(text));
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

/// The same RLE as a paste or another program may have it: with `tags` for b and o, and perhaps with no line ends.
void read_odd_rle(benchmark::State& state, std::string_view tags, bool one_line) {
  std::string text = pattern_text(square_soup(16'384));
  const auto body = text.begin() + static_cast<std::ptrdiff_t>(text.find("S23\n") + 4);
  std::replace(body, text.end(), 'b', tags[0]);
  std::replace(body, text.end(), 'o', tags[1]);
  if (one_line) text.erase(std::remove(body, text.end(), '\n'), text.end());
  for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(read_pattern(text));
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

void write_soup(benchmark::State& state, Format format, std::int64_t side) {
  const Pattern soup = square_soup(side);
  std::int64_t bytes = 0;
  for ([[maybe_unused]] const auto iteration : state) bytes += std::ssize(pattern_text(soup, format));
  state.SetBytesProcessed(bytes);
}

/// As to a file, with no string to grow and no disk to wait for.
void stream_rle_soup(benchmark::State& state) {
  const Pattern soup = square_soup(16'384);
  const std::int64_t bytes = std::ssize(pattern_text(soup));
  for ([[maybe_unused]] const auto iteration : state) save_pattern("/dev/null", soup);
  state.SetBytesProcessed(state.iterations() * bytes);
}

BENCHMARK_CAPTURE(read_soup, rle, Format::Rle, 16'384)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(read_odd_rle, one_line, "bo", true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(read_odd_rle, history, ".A", false)->Unit(benchmark::kMillisecond);
BENCHMARK(stream_rle_soup)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(read_soup, plaintext, Format::Plaintext, 4096)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(write_soup, plaintext, Format::Plaintext, 4096)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(read_soup, life106, Format::Life106, 2048)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(write_soup, life106, Format::Life106, 2048)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(read_soup, npy, Format::Npy, 16'384)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(write_soup, npy, Format::Npy, 16'384)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(read_soup, pbm, Format::Pbm, 16'384)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(write_soup, pbm, Format::Pbm, 16'384)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(read_soup, macrocell, Format::Macrocell, 4096)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(write_soup, macrocell, Format::Macrocell, 4096)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace wl

#include "host/apps/web/live/board_files.hpp"

#include <fmt/core.h>

#include <cctype>

#include "host/apps/web/live/fields.hpp"
#include "host/apps/web/live/limits.hpp"
#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/io/formats/read.hpp"
#include "host/io/formats/write.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/model/rules/text.hpp"
#include "host/services/timeline/watchable.hpp"

namespace wl::live {
namespace {

Document board_after(const Document& old, BoardPlan plan, const std::string& name) {
  Document next(std::move(plan), name, old.options());
  next.forbid_rule_files(*old.state().only_rule_file);
  return next;
}

void check_extent(const Pattern& pattern, const std::string& name) {
  const auto fits = [](const BigInt& value) { return mpz_sizeinbase(value.get_mpz_t(), 2) <= kBoardBits; };
  const BigRect box = pattern.cells->census().bounds.value_or(BigRect{});
  if (fits(pattern.generation) && fits(box.x) && fits(box.y) && fits(box.width) && fits(box.height)) return;
  throw LimitError(
      fmt::format("{}: its size, place or generation is past 2^{}, the most that a page can show", name, kBoardBits));
}

[[noreturn]] void refuse_download(Format format, const Backend& board) {
  const bool has_tree = !engine_info(board.kind()).uses_tiles;
  const char* const advice = format == Format::Rle && has_tree          ? "; try macrocell"
                             : format == Format::Macrocell && !has_tree ? "; try RLE"
                                                                        : "";
  throw LimitError(
      fmt::format("the board is too large for a download, which may take {}{}", format_bytes(kDownloadBytes), advice));
}

/// Whether a writer would take much time or memory before it wrote its first byte. A macrocell of tiles needs a whole
/// tree, and an RLE of a tree needs a whole row of blocks.
bool is_too_large_to_start(const Document& document, Format format) {
  const auto board = document.board();
  const Census census = board->census();
  if (!census.bounds) return false;
  if (format == Format::Macrocell) return engine_info(board->kind()).uses_tiles && census.population > kDownloadBytes;
  constexpr int kBlockLevel = 6;
  const double blocks = board->live_squares(kBlockLevel);
  const auto most_in_a_row = static_cast<double>(document.copy_budget()) / Cells::kBytesPerBlock;
  return blocks > kDownloadBytes || (blocks > most_in_a_row && census.bounds->width / kBlockSide > most_in_a_row);
}

/// A name that any system takes for a file, with no extension.
std::string download_stem(std::string_view name) {
  constexpr std::size_t kLongest = 60;
  for (const std::string_view ending : {".gz", ".zip", ".rle", ".mc", ".cells", ".lif", ".wlife"}) {
    if (text::ends_with_any_case(name, ending)) name.remove_suffix(ending.size());
  }
  std::string stem;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool continues_letter = (byte & 0xC0) == 0x80;
    if (stem.size() >= kLongest && !continues_letter) break;
    if (byte >= 0x80 || std::isalnum(byte) != 0 || letter == '_') {
      stem.push_back(letter);
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem.push_back('-');
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "pattern" : stem;
}

}  // namespace

Document opened_board(const Document& old, const Open& file) {
  BoardPlan plan;
  const ReadOptions options{.max_memory = old.copy_budget(),
                            .warn = [&plan](const std::string& warning) { plan.warnings.push_back(warning); },
                            .rule_search = old.state().rule_search()};
  plan.pattern = read_pattern(file.bytes, options, file.name);
  check_extent(plan.pattern, file.name);
  return board_after(old, std::move(plan), file.name);
}

Document soup_board(const Document& old, const NewSoup& soup) {
  // Planned under Life, which takes any grid, because the board's own rule may have no name that can be looked up.
  const auto board = old.board();
  const BoardRequest request{
      .grid = board->grid().suffix(), .soup = soup.size, .density = soup.density, .seed = soup.seed};
  BoardPlan plan = plan_board(request, 0);
  plan.pattern.rule = board->rule();
  return board_after(old, std::move(plan), request.name());
}

Document empty_board(const Document& old) {
  return board_after(old, {.pattern = {.rule = old.board()->rule(), .grid = old.board()->grid()}}, "Untitled");
}

std::string download_message(const Document& document, Format format, const Warn& warn, const std::stop_token& stop) {
  const auto board = document.board();
  if (is_too_large_to_start(document, format)) refuse_download(format, *board);
  const DocumentState state = document.state();
  std::string text;
  const auto append = [&](std::string_view piece) {
    throw_if_stopped(stop);
    if (text.size() + piece.size() > kDownloadBytes) refuse_download(format, *board);
    text += piece;
  };
  write_pattern(append, watchable_pattern(*board, *state.notes), format, warn);
  const char* const ending = format == Format::Rle ? "rle" : "mc";
  return file_message(fmt::format("{}.{}", download_stem(state.name), ending), ending, text);
}

}  // namespace wl::live

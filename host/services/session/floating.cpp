#include "host/services/session/floating.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "host/base/error.hpp"
#include "host/io/formats/read.hpp"
#include "host/model/pattern/quadtree.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/session/margins.hpp"

namespace wl {
namespace {

/// Pasted text that names no rule holds the states of the board's.
ReadOptions paste_options(const Document& document, std::string_view text, const Warn& warn) {
  ReadOptions options{
      .max_memory = document.copy_budget(), .warn = warn, .rule_search = document.state().rule_search()};
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  const auto holds = [&](std::string_view word) { return !std::ranges::search(text, word, {}, lower).empty(); };
  if (document.board()->shape().states > 2 && !holds("rule") && !holds("#r") && !holds("#golly")) {
    options.rule = document.board()->rule();
  }
  return options;
}

bool takes_grid(const Rule& rule, const Grid& grid) {
  try {
    fitted_grid(rule, grid);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Gives an empty board the rule and the grid that `pattern` names. Warns where the board keeps others.
void adopt_rule_and_grid(Document& document, const Pattern& pattern, const Warn& warn) {
  const auto board = document.board();
  // A text that names neither reads as Life on the infinite plane, so that says nothing about what was meant.
  const Rule& rule = pattern.rule != Rule() || pattern.grid.bounded() ? pattern.rule : board->rule();
  const Grid& grid = pattern.grid.bounded() ? pattern.grid : board->grid();
  if (rule == board->rule() && grid == board->grid()) return;
  if (board->census().population == 0) {
    const auto can_run = engine_info(document.options().kind).can_run;
    const Grid& kept = can_run(rule, grid) ? grid : board->grid();
    if (can_run(rule, kept) && takes_grid(rule, kept)) document.set_rule(rule, kept);
  }
  if (const auto now = document.board(); rule != now->rule() || grid != now->grid()) {
    warn(fmt::format("These cells are meant for {}, but the board's rule is {}", rule_string(rule, pattern.grid),
                     rule_string(now->rule(), now->grid())));
  }
}

}  // namespace

std::shared_ptr<Floating> make_floating(Clip clip, const Rule& rule, Point offset) {
  constexpr int kPreviewPixels = 2048;
  Silhouette silhouette = silhouette_of(clip, kPreviewPixels);
  return std::make_shared<Floating>(Floating{std::move(clip), std::move(silhouette), rule, offset});
}

Rect editable_bounds(const CellSource& cells, std::string_view whose) {
  const Census census = cells.census();
  if (!census.bounds) throw InputError(fmt::format("{} has no live cells", whose));
  const std::optional<Rect> bounds = census.bounds->narrow();
  if (!bounds) throw LimitError(fmt::format("{} reaches past 2^60 cells from the origin, too far to edit", whose));
  return *bounds;
}

std::shared_ptr<Floating> read_floating(Document& document, const std::string& text, const std::string& source,
                                        const Warn& warn) {
  const Pattern pattern = read_pattern(text, paste_options(document, text, warn), source);
  const Rect box = box_with_margins(text, pattern.grid, editable_bounds(*pattern.cells, source));
  // A tree is expanded a whole row of blocks at a time, which could fill the memory before the clip met its limit.
  if (const auto tree = pattern.cells->tree();
      tree && tree->block_estimate() / 4 * Cells::kBytesPerBlock > document.copy_budget()) {
    throw LimitError(fmt::format("{} has too many cells to paste; open it instead", source));
  }
  auto floating = make_floating(Clip::cut_from(*pattern.cells, box, document.copy_budget()), pattern.rule);
  adopt_rule_and_grid(document, pattern, warn);
  return floating;
}

}  // namespace wl

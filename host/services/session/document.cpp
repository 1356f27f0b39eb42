#include "host/services/session/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/io/formats/encoding.hpp"
#include "host/io/formats/write.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/services/session/margins.hpp"
#include "host/services/session/readouts.hpp"
#include "host/services/session/shapes.hpp"
#include "host/services/timeline/carried_cells.hpp"
#include "host/services/timeline/watchable.hpp"

namespace wl {
namespace {

/// Makes a name fit for the window's title. A file's name may hold any bytes, and a pattern's may be of any length.
std::string title_text(const std::string& name) {
  constexpr std::size_t kLongest = 200;
  return shortened(formats::printable_line(name), kLongest);
}

/// Flips in `cells` the bits that are set in `region` of `source`. Returns false, part way, once they pass `max_bytes`.
bool flip_into(Cells& cells, const CellSource& source, const Rect& region, std::uint64_t max_bytes) {
  struct TooMany {};
  try {
    for_each_block(source, region, [&](const Block& block) {
      Block& target = cells.block_at(block.corner, block.plane);
      for (int row = 0; row < kBlockSide; ++row) target.rows[row] ^= block.rows[row];
      if (cells.block_count() * Cells::kBytesPerBlock > max_bytes) throw TooMany{};
    });
  } catch (const TooMany&) {
    return false;
  }
  return true;
}

/// The bits that differ. It reuses the larger of the two.
Cells differing_bits(Cells one, Cells other) {
  if (one.block_count() < other.block_count()) std::swap(one, other);
  flip_into(one, other, Rect::everything(), UINT64_MAX);
  return one;
}

BoardOpener opener_with(const BackendOptions& options) {
  return [options](const Pattern& pattern) { return open_board(pattern, options); };
}

/// Says what becomes of the states of `cells` that `to` lacks. Empty if they have none.
std::string lacking_states_text(const Rule& from, const Rule& to, const CellSource& cells) {
  if (to.shape().states >= from.shape().states) return {};
  std::map<State, BigInt> changed;  // By the new state.
  for (const auto& [state, count] : cells.state_counts()) {
    if (state >= to.shape().states) changed[carried_state(from, to, state)] += count;
  }
  std::string text;
  for (const auto& [state, count] : changed) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count_text(count),
                        state == 0 ? "removed" : fmt::format("changed to state {}", state));
  }
  if (text.empty()) return {};
  return fmt::format("{} has only {} states. Cells in the others: {}", title_text(to.name()), to.shape().states, text);
}

/// The bits that differ between the cells of `board` within `region` and the same cells under `rule`. Absent if they
/// pass `max_bytes`.
std::optional<Cells> flips_to_carry(const Backend& board, const Rule& rule, const Rect& region,
                                    std::uint64_t max_bytes) {
  if (const auto box = board.census().bounds; box && !box->narrow()) return std::nullopt;
  Cells flipped;
  if (!flip_into(flipped, board, region, max_bytes)) return std::nullopt;
  flip_into(flipped, *carried_cells(board.rule(), rule, borrow_cells(board)), region, UINT64_MAX);
  return Cells(flipped, region);  // Without the blocks that have become empty.
}

}  // namespace

RuleSearch DocumentState::rule_search() const {
  RuleSearch search{.folders = rule_folders, .marks = true, .files = !only_rule_file};
  for (const Rule& rule : {timeline->board()->rule(), only_rule_file.value_or(Rule())}) {
    if (rule.family() != RuleFamily::RuleFile) continue;
    search.embedded.push_back({rule.name(), {rule.file_text(), rule.name() + ".rule"}});
  }
  if (!source_path.empty()) search.folders.push_back(("." / std::filesystem::path(source_path)).parent_path().string());
  return search;
}

Document::Document(BoardRequest request, const BackendOptions& options, const Rule& known)
    : options_(options), copy_budget_(memory_budget(options.max_memory) / 8), rule_folders_(request.rule_folders) {
  request.marks = true;
  const bool takes_known = known.family() == RuleFamily::RuleFile && request.pattern.empty() &&
                           request.rule.substr(0, request.rule.find(':')) == known.name();
  if (takes_known) request.rule.replace(0, known.name().size(), Rule().name());  // Both take any grid.
  BoardPlan plan = plan_board(request, options.max_memory);
  if (takes_known) plan.pattern.rule = known;
  name_ = title_text(request.name());
  const bool opened = !request.pattern.empty() || request.text;
  credit_ = opened ? Credit(plan.pattern.notes, request.text ? "" : name_) : Credit(plan.pattern.notes);
  if (std::error_code absent; std::filesystem::is_regular_file(request.pattern, absent)) source_path_ = request.pattern;
  const bool resumed = plan.resumed;
  start_from(std::move(plan));
  // A checkpoint's cells stay in its file.
  if (opened && !resumed) start_bytes_ = board()->usage().memory / 2;
}

Document::Document(BoardPlan plan, const std::string& name, const BackendOptions& options)
    : options_(options),
      copy_budget_(memory_budget(options.max_memory) / 8),
      name_(title_text(name)),
      credit_(plan.soup.empty() ? Credit(plan.pattern.notes, name_) : Credit(plan.pattern.notes)) {
  start_from(std::move(plan));
}

void Document::start_from(BoardPlan plan) {
  warnings_ = std::move(plan.warnings);
  timeline_ = std::make_shared<Timeline>(std::move(plan.pattern), opener_with(options_), copy_budget_);
  if (!plan.soup.empty()) timeline_->fill_soup(plan.soup, plan.recipe);
}

DocumentState Document::state() const {
  return {.timeline = timeline_,
          .name = notes()->name.empty() ? name_ : title_text(notes()->name),
          .source_path = source_path_,
          .saved_path = saved_path_,
          .notes = notes(),
          .rule_folders = rule_folders_,
          .edits = edits_,
          .jumps = jumps_,
          .modified = serial() != saved_serial_ || differs_from_file_,
          .edits_ahead = has_later_edits(),
          .can_undo = !done_.empty() || board()->generation() > timeline_->span().first,
          .can_redo = !undone_.empty(),
          .packed = packed_,
          .only_rule_file = only_rule_file_};
}

void Document::advance(const BigInt& generations, const AdvanceControl& control) {
  timeline_->advance(generations, control);
}

void Document::go_to(const BigInt& generation, const std::stop_token& stop) { jump(generation, stop); }

bool Document::jump(const BigInt& generation, const std::stop_token& stop) {
  if (generation != board()->generation()) ++jumps_;
  return timeline_->go_to(generation, stop);
}

void Document::reset(const std::stop_token& stop) {
  const BigInt start = timeline_->span().first;
  if (!jump(start, stop)) return;
  timeline_->forget_future();
  ++edits_;
  if (has_later_edits()) warnings_.emplace_back("Edits made since the start were undone; Ctrl+Y brings them back");
  for (; has_later_edits(); done_.pop_back()) {
    undone_.push_back(std::move(done_.back()));
  }
}

void Document::draw(const Cells& stroke, State state, bool continues) {
  if (!continues) stroke_begun_ = false;
  const auto present = board();
  Cells flipped;
  if (state >= present->shape().states) throw InputError(fmt::format("the board's rule has no state {}", state));
  for_each_block(stroke, present->grid().bounds(), [&](const Block& wanted) {
    Cells there(*present, wanted.rect());
    for (int plane = 0; plane < present->shape().planes(); ++plane) {
      Block& differ = there.block_at(wanted.corner, plane);
      const std::uint64_t bits = ((state >> plane) & 1) != 0 ? UINT64_MAX : 0;
      for (int row = 0; row < kBlockSide; ++row) differ.rows[row] = (differ.rows[row] ^ bits) & wanted.rows[row];
      flipped.add(differ);
    }
  });
  if (flipped.block_count() == 0) return;
  flip(flipped);
  record({.generation = present->generation(), .flipped = std::move(flipped)}, stroke_begun_);
  stroke_begun_ = true;
}

void Document::clear(const Rect& region) {
  change({region}, [&] { timeline_->clear(region); });
}

void Document::clear_outside(const Rect& region) {
  const std::optional<BigRect> bounds = board()->census().bounds;
  if (!bounds) return;
  const std::optional<Rect> live = bounds->narrow();
  if (!live) throw LimitError("the board reaches past 2^60 cells from the origin, too far to edit");
  const std::vector<Rect> outside = parts_outside(*live, region);
  change(outside, [&] {
    for (const Rect& part : outside) timeline_->clear(part);
  });
}

void Document::fill(const Rect& region, const SoupRecipe& recipe) {
  change({region}, [&] { timeline_->fill_soup(region, recipe); });
}

void Document::paste(const Clip& clip, Point corner, const Rule& rule, PasteMode mode) {
  const Rule own = board()->rule();
  Cells cells = clip.cells.moved(corner.x, corner.y);
  const std::string lacking = lacking_states_text(rule, own, cells);
  if (!lacking.empty()) cells = Cells(*carried_cells(rule, own, borrow_cells(cells)));
  const BigInt lost = cells.census().population - Cells(cells, board()->grid().bounds()).census().population;
  const Rect box = Rect::at(corner, clip.width, clip.height);
  const PasteEdit edit = paste_edit(StoppableCells(*board(), stop_), std::move(cells), box, mode, own.shape().states);
  change({box}, [&] { edit.apply_to(*timeline_, stop_); });
  if (!lacking.empty()) warnings_.push_back(lacking);
  if (lost != 0) warnings_.push_back(fmt::format("Cells outside the grid were left out: {}", with_separators(lost)));
}

LiftedCells Document::lift(const Rect& region, const MovedCells& last) const {
  LiftedCells lifted{
      {Clip::cut_from(StoppableCells(*board(), stop_), region, copy_budget_), {region.left, region.top}}};
  Cells expected = last.covered;
  expected.add(last.selected);
  if (last.covered.block_count() != 0 && lifted.selected.clip.cells.moved(region.left, region.top) == expected) {
    lifted.selected.clip = Clip::cut_from(last.selected, region, copy_budget_);
    lifted.uncovered = last.covered;
  }
  return lifted;
}

MovedCells Document::move(const LiftedCells& from, const PlacedClip& to) {
  const Rect region = from.selected.box();
  const Rect target = to.box().clipped(board()->grid().bounds());
  MovedCells result{.selected = to.clip.cells.moved(to.corner.x, to.corner.y)};
  if (target.empty() || (target != to.box() && Cells(result.selected, target) != result.selected)) {
    throw InputError("that would take the selection off the grid");
  }
  std::vector<Rect> changed = parts_outside(target, region);
  changed.push_back(region);
  change(changed, [&] {
    timeline_->clear(region);
    if (from.uncovered.block_count() != 0) timeline_->load(from.uncovered);
    result.covered = Clip::cut_from(*board(), target, copy_budget_).cells.moved(target.left, target.top);
    timeline_->load(StoppableCells(result.selected, stop_));
  });
  if (result.covered.block_count() == 0) return {};
  return result;
}

MovedCells Document::turn(const Rect& region, Turn turn, const MovedCells& last) {
  const Rect target = turned_region(region, turn);
  if (target.clipped(board()->grid().bounds()) != target) {
    throw InputError("the selection would not fit on the grid if it were turned");
  }
  const LiftedCells lifted = lift(region, last);
  return move(lifted, {lifted.selected.clip.turned(turn), {target.left, target.top}});
}

void Document::set_rule(const Rule& rule, const Grid& wanted) {
  const auto old = board();
  const Grid grid = fitted_grid(rule, wanted);
  if (rule == old->rule() && grid == old->grid()) return;
  if (const std::optional<BigRect> box = old->census().bounds; grid.bounded() && box && !box->narrow()) {
    throw LimitError("that grid would cut off cells past 2^60 from the origin, which could not be undone");
  }
  const Rect kept = grid.bounds();
  Cells outside;
  for (const Rect& beyond : parts_outside(Rect::everything(), kept)) {
    if (!flip_into(outside, StoppableCells(*old, stop_), beyond, copy_budget_)) {
      throw LimitError("that grid would cut off too many cells to undo; clear them first");
    }
  }
  const BigInt lost = outside.census().population;
  Cells flipped = std::move(outside);
  const std::string lacking = lacking_states_text(old->rule(), rule, *old);
  if (!lacking.empty()) {
    const std::optional<Cells> changed = flips_to_carry(*old, rule, kept, copy_budget_);
    if (!changed)
      throw LimitError("that rule has fewer states, and would change too many cells to undo; clear some first");
    flip_into(flipped, *changed, kept, UINT64_MAX);
  }
  const auto apply = [&] {
    throw_if_stopped(stop_);
    timeline_->set_rule(rule, grid);
    throw_if_stopped(stop_);
  };
  timeline_->try_edits(apply, [](Backend&) {});  // The old board is untouched.
  if (grid != wanted) warnings_.push_back(fmt::format("This rule needs a larger grid, so it is now {}", grid.suffix()));
  if (lost != 0) warnings_.push_back(fmt::format("Cells outside the new grid were removed: {}", with_separators(lost)));
  if (!lacking.empty()) warnings_.push_back(lacking + ". Ctrl+Z brings them back");
  record({.generation = old->generation(),
          .flipped = std::move(flipped),
          .rules = {{old->rule(), old->grid()}, {rule, grid}}},
         false);
}

void Document::undo(const std::stop_token& stop) {
  const BigInt start = timeline_->span().first;
  for (; !done_.empty() && done_.front().generation < start; done_.pop_front()) base_serial_ = done_.front().serial;
  const BigInt now = board()->generation();
  const BigInt then = done_.empty() ? start : done_.back().generation;
  if (!jump(then, stop)) return;
  if (now > then) {
    undone_.push_back({.generation = now});
  } else if (!done_.empty()) {
    replay(done_.back(), false);
    undone_.push_back(std::move(done_.back()));
    done_.pop_back();
  }
}

void Document::redo(const std::stop_token& stop) {
  if (undone_.empty()) return;
  Edit& edit = undone_.back();
  if (edit.generation < timeline_->span().first) throw LimitError("that edit is now too far in the past to redo");
  if (!jump(edit.generation, stop)) return;
  if (edit.serial != 0) {
    replay(edit, true);
    done_.push_back(std::move(edit));
  }
  undone_.pop_back();
}

void Document::save(const std::string& path) {
  const auto present = board();
  save_pattern(
      path, watchable_pattern(*present, *notes()), [this](const std::string& text) { warnings_.push_back(text); },
      stop_);
  differs_from_file_ = false;
  saved_path_ = path;
  if (has_later_edits()) {
    warnings_.push_back(
        fmt::format("The file lacks the edits made after generation {}", count_text(present->generation())));
  } else {
    saved_serial_ = serial();
  }
  name_ = title_text(std::filesystem::path(path).filename().string());
}

void Document::set_notes(Notes notes) {
  notes.had_marks = this->notes()->had_marks;
  if (notes == *this->notes()) return;
  credit_.rewrite(std::move(notes), edited());
  differs_from_file_ = true;
}

void Document::mark_recovered(const std::string& name, std::string source_path, std::string saved_path) {
  credit_ = Credit(*notes(), title_text(name));
  name_ = title_text(name);
  source_path_ = std::move(source_path);
  saved_path_ = std::move(saved_path);
  differs_from_file_ = true;
}

std::string Document::text_of(const Rect& region, bool whole, bool margins) const {
  constexpr std::uint64_t kClipboardBytes = 16 << 20;
  const auto present = board();
  Clip clip = Clip::cut_from(StoppableCells(*present, stop_), region, std::min(copy_budget_, kClipboardBytes));
  const Pattern pattern{.rule = present->rule(),
                        .grid = present->grid(),
                        .generation = whole ? present->generation() : 0,
                        .cells = std::make_shared<Cells>(clip.cells.moved(region.left, region.top)),
                        .notes = whole ? *notes() : Notes{}};
  return margins ? rle_with_margins(pattern, region) : pattern_text(pattern);
}

Identity Document::identify(const std::optional<Rect>& region, const std::stop_token& stop) const {
  const auto present = board();
  Pattern pattern = watchable_pattern(*present);
  if (region) {
    pattern.grid = {};
    pattern.cells = std::make_shared<Cells>(Clip::cut_from(*present, *region, copy_budget_).cells);
  }
  return wl::identify(*open_board(pattern, options_), kDefaultIdentifyGenerations, stop);
}

void Document::pack(Snapshot cells) {
  timeline_->reopen({.generation = board()->generation()}, opener_with({.kind = BackendKind::Cpu, .threads = 1}));
  packed_ = std::move(cells);
}

void Document::unpack(const BackendOptions& options, const std::stop_token& stop) {
  reopen(packed_->pattern(), options, stop);
  packed_.reset();
}

void Document::move_board(const BackendOptions& options) {
  const auto present = board();
  reopen(watchable_pattern(*present), options, stop_);
}

void Document::reopen(const Pattern& cells, const BackendOptions& options, const std::stop_token& stop) {
  const StoppableCells stoppable(*cells.cells, stop);
  Pattern pattern = cells;
  pattern.cells = borrow_cells(stoppable);
  timeline_->reopen(pattern, opener_with(options));
  options_ = options;
}

std::uint64_t Document::memory_besides_board() const {
  std::uint64_t blocks = 0;
  for (const Edit& edit : done_) blocks += edit.flipped.block_count();
  for (const Edit& edit : undone_) blocks += edit.flipped.block_count();
  return start_bytes_ + timeline_->memory() + blocks * Cells::kBytesPerBlock + (packed_ ? packed_->bytes() : 0);
}

void Document::change(const std::vector<Rect>& regions, const std::function<void()>& apply) {
  const auto flip_regions_into = [&](Cells& cells, const CellSource& source) {
    return std::ranges::all_of(regions,
                               [&](const Rect& region) { return flip_into(cells, source, region, copy_budget_); });
  };
  Cells before;
  Cells after;
  const bool before_kept = flip_regions_into(before, StoppableCells(*board(), stop_));
  throw_if_stopped(stop_);
  // With no copy of the cells there is no way back, so the edit must now run to its end.
  if (!before_kept) stop_ = {};
  bool kept = false;
  const auto edits = [&] {
    apply();
    kept = before_kept && flip_regions_into(after, StoppableCells(*board(), stop_));
    throw_if_stopped(stop_);
  };
  try {
    timeline_->try_edits(edits, [&](Backend& changed) {
      for (const Rect& region : regions) changed.clear(region);
      changed.load(before);
    });
  } catch (const Error&) {
    if (before_kept && flip_regions_into(before, *board()) && before != Cells{}) {
      flip(before);
      branch();
    }
    throw;
  }
  Edit edit{.generation = board()->generation()};
  if (kept) edit.flipped = differing_bits(std::move(before), std::move(after));
  if (kept && edit.flipped.block_count() * Cells::kBytesPerBlock <= copy_budget_) {
    return edit.flipped != Cells{} ? record(std::move(edit), false) : branch();
  }
  branch();
  done_.clear();
  base_serial_ = edits_;
  warnings_.emplace_back("That edit is too large to be undone");
}

void Document::record(Edit edit, bool continues) {
  branch();
  edit.serial = edits_;
  if (continues && !done_.empty() && done_.back().generation == edit.generation) {
    flip_into(done_.back().flipped, edit.flipped, Rect::everything(), UINT64_MAX);
    done_.back().serial = edit.serial;
    return;
  }
  done_.push_back(std::move(edit));
  std::uint64_t bytes = 0;
  for (const Edit& kept : done_) bytes += kept.flipped.block_count() * Cells::kBytesPerBlock;
  for (; bytes > copy_budget_ && done_.size() > 1; done_.pop_front()) {
    bytes -= done_.front().flipped.block_count() * Cells::kBytesPerBlock;
    base_serial_ = done_.front().serial;
  }
}

/// Drops the edits after the present generation, as the timeline has just done.
void Document::branch() {
  ++edits_;
  undone_.clear();
  const BigInt now = board()->generation();
  if (std::erase_if(done_, [&now](const Edit& edit) { return edit.generation > now; }) != 0) {
    warnings_.emplace_back("Changing the past has replaced the edits that came after it");
  }
}

bool Document::has_later_edits() const { return !done_.empty() && done_.back().generation > board()->generation(); }

bool Document::edited() const {
  return base_serial_ != 0 || (!done_.empty() && done_.front().generation <= board()->generation());
}

void Document::flip(const Cells& cells) {
  cells.read(Rect::everything(), [this](std::span<const Block> blocks) { timeline_->write(blocks, Blend::Toggle); });
}

void Document::replay(const Edit& edit, bool forward) {
  ++edits_;
  if (!edit.rules.empty()) {
    const auto& [rule, grid] = forward ? edit.rules.back() : edit.rules.front();
    timeline_->set_rule(rule, *grid);
    if (forward) return;  // That has changed the cells as it did before.
  }
  flip(edit.flipped);
}

}  // namespace wl

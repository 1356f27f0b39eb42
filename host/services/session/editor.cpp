#include "host/services/session/editor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/error.hpp"
#include "host/services/session/readouts.hpp"
#include "host/services/session/selection_count.hpp"
#include "host/services/timeline/carried_cells.hpp"

namespace wl {
namespace {

/// A clip is stepped on the CPU, which is ready at once.
BackendOptions options_for_clips(const Document& document) {
  return {.kind = BackendKind::Cpu, .threads = document.options().threads, .max_memory = document.options().max_memory};
}

Point shifted_point(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }

Rect floating_place(const Floating& floating, Point cell, const Rect& room) {
  return floating.clip.centred_on(shifted_point(cell, floating.offset), room);
}

}  // namespace

void Editor::set_pen(int state) {
  if (state >= 0 && state < states_) pen_ = static_cast<State>(state);
}

void Editor::pick(Point cell) {
  runner_.post(JobRunner::Kind::Required, "Picking", [this, cell](Document& document, const std::stop_token&) {
    return [this, state = Cells(*document.board(), Rect::at(cell, 1, 1)).state(cell)] { set_pen(state); };
  });
}

void Editor::set_rule(const Rule& rule) {
  states_ = rule.shape().states;
  tiling_ = rule.look().tiling;
}

void Editor::begin_stroke(Point cell, bool erase) {
  stroke_end_ = cell;
  stroke_state_ = std::make_shared<State>(erase ? 0 : pen());
  if (shape_ != PenShape::Freehand) {
    sketch_ = Sketch{shape_, cell, cell, tiling_, *stroke_state_};
    return;
  }
  runner_.edit("Drawing", [cell, state = stroke_state_](Document& document) {
    if (Cells(*document.board(), Rect::at(cell, 1, 1)).state(cell) == *state) *state = 0;
    document.draw(line_of_cells(cell, cell), *state, false);
  });
}

void Editor::extend_stroke(Point cell) {
  if (sketch_) {
    const Rect reach = Rect::at(sketch_->from, 0, 0).grown(Sketch::kLongest - 1);
    sketch_->to = {std::clamp(cell.x, reach.left, reach.right), std::clamp(cell.y, reach.top, reach.bottom)};
    return;
  }
  if (cell == stroke_end_) return;
  const Point last = std::exchange(stroke_end_, cell);
  // The view can jump while the button is down. The two ends are then not joined by a line.
  const Point from = Rect::at(last, 1, 1).grown(Sketch::kLongest).contains(cell) ? last : cell;
  runner_.edit("Drawing", [from, cell, tiling = tiling_, state = stroke_state_](Document& document) {
    document.draw(line_of_cells(from, cell, tiling), *state, true);
  });
}

void Editor::end_stroke() {
  const std::optional<Sketch> sketch = std::exchange(sketch_, std::nullopt);
  if (!sketch) return;
  runner_.edit("Drawing", [shape = *sketch](Document& document) { document.draw(shape.cells(), shape.state, false); });
}

void Editor::select(const Rect& region) {
  if (selection_ || !region.empty()) notices_.withdraw_answer();
  selection_ = region.empty() ? std::nullopt : std::optional(region);
  pending_ = std::make_shared<PendingSelection>(PendingSelection{.region = selection_});
  dropped_.reset();
}

void Editor::select_all() {
  select({});
  runner_.post(JobRunner::Kind::Cancellable, "Selecting",
               [this, pending = pending_](Document& document, const std::stop_token&) {
                 pending->region = editable_bounds(*document.board(), "the board");
                 return [this, pending, all = pending->region] {
                   if (pending == pending_) selection_ = all;
                 };
               });
}

void Editor::edit_selection(std::string label, SelectionWork work, JobRunner::Kind kind) {
  const auto job = [this, pending = pending_, work = std::move(work)](Document& document,
                                                                      const std::stop_token& stop) -> JobRunner::Reply {
    if (!pending->region) return [this] { notices_.info("Select some cells first: hold Shift and drag"); };
    JobRunner::Reply reply = work(document, *pending->region, stop);
    return [this, pending, reply = std::move(reply), after = pending->region] {
      if (pending == pending_) selection_ = after;
      if (reply) reply();
    };
  };
  runner_.post(kind, std::move(label), job);
}

void Editor::PendingSelection::remember(std::uint64_t serial) {
  constexpr std::size_t kMostPlaces = 1000;
  constexpr std::size_t kMostBlocks = 16;
  const bool small = moved.selected.block_count() + moved.covered.block_count() <= kMostBlocks;
  places[serial] = {region, small ? moved : MovedCells{}};
  if (places.size() > kMostPlaces) places.erase(places.begin());
}

void Editor::move_selection(std::string label, SelectionMove move, JobRunner::Kind kind) {
  const auto work = [pending = pending_, move = std::move(move)](Document& document, Rect& region,
                                                                 const std::stop_token& stop) {
    pending->remember(document.serial());
    pending->moved = move(document, region, *pending, stop);
    region = region.clipped(document.board()->grid().bounds());
    pending->remember(document.serial());
    return JobRunner::Reply{};
  };
  edit_selection(std::move(label), work, kind);
}

void Editor::restore_selection() {
  if (!selection_) return;
  const auto work = [pending = pending_](Document& document, Rect& region, const std::stop_token&) {
    if (const auto place = pending->places.find(document.serial()); place != pending->places.end()) {
      region = place->second.first.value_or(region);
      pending->moved = place->second.second;
    }
    return JobRunner::Reply{};
  };
  edit_selection("", work);
}

void Editor::shrink() {
  const auto work = [pending = pending_](Document& document, Rect& region, const std::stop_token& stop) {
    const std::optional<Census> census = census_within(*document.board(), region, stop);
    if (!census) throw LimitError("the selection holds too many cells to shrink");
    if (!census->bounds) throw InputError("the selection has no live cells");
    region = census->bounds->narrow().value_or(region);
    pending->remember(document.serial());
    return JobRunner::Reply{};
  };
  edit_selection("Shrinking", work, JobRunner::Kind::Cancellable);
}

void Editor::cut() {
  edit_selection("Cutting", [this](Document& document, const Rect& region, const std::stop_token&) {
    std::string text = document.text_of(region);
    document.clear(region);
    return [this, text = std::move(text)] { desktop_.set_clipboard(text); };
  });
  copied_at_ = runner_.posted();
}

void Editor::clear() {
  edit_selection("Clearing", [](Document& document, const Rect& region, const std::stop_token&) {
    document.clear(region);
    return JobRunner::Reply{};
  });
}

void Editor::clear_outside() {
  edit_selection("Clearing", [](Document& document, const Rect& region, const std::stop_token&) {
    document.clear_outside(region);
    return JobRunner::Reply{};
  });
}

void Editor::fill(const SoupRecipe& recipe) {
  edit_selection("Filling", [recipe](Document& document, const Rect& region, const std::stop_token&) {
    document.fill(region, recipe);
    return JobRunner::Reply{};
  });
}

void Editor::copy() {
  runner_.post(JobRunner::Kind::Required, "Copying",
               [this, pending = pending_](Document& document, const std::stop_token&) {
                 const bool whole = !pending->region;
                 const Rect cells = whole ? editable_bounds(*document.board(), "the board") : *pending->region;
                 return [this, text = document.text_of(cells, whole), whole] {
                   desktop_.set_clipboard(text);
                   notices_.info(whole ? "Copied the whole pattern as RLE" : "Copied the selection as RLE");
                 };
               });
  copied_at_ = runner_.posted();
}

void Editor::copy_with_margins() {
  edit_selection("Copying", [this](Document& document, const Rect& region, const std::stop_token&) {
    return [this, text = document.text_of(region, false, true)] {
      desktop_.set_clipboard(text);
      notices_.info("Copied the selection as RLE, with its margins");
    };
  });
  copied_at_ = runner_.posted();
}

void Editor::identify() {
  const auto work = [this, pending = pending_](Document& document, const std::stop_token& stop) -> JobRunner::Reply {
    const Identity identity = document.identify(pending->region, stop);
    if (stop.stop_requested()) return {};
    // The answer names its generation, so it stays true while the board runs on.
    const std::string answer =
        fmt::format("{} (from generation {})", identity.description(), count_text(document.board()->generation()));
    return [this, pending, answer, code = identity.apgcode, whole = !pending->region] {
      const bool same_cells = pending == pending_ || (whole && !selection_);
      if (same_cells) notices_.add(Notice::Kind::Answer, answer, code);
    };
  };
  runner_.post(JobRunner::Kind::Cancellable, "Identifying", work);
}

void Editor::turn(Turn turn) {
  if (floating_) {
    return change_paste("Turning", JobRunner::Kind::Required,
                        [turn](const Document&, PendingPaste& paste, const std::stop_token&) {
                          return make_floating(paste.cells->clip.turned(turn), paste.cells->rule, paste.cells->offset);
                        });
  }
  move_selection("Turning", [turn](Document& document, Rect& region, PendingSelection& last, const std::stop_token&) {
    MovedCells moved = document.turn(region, turn, last.moved);
    region = turned_region(region, turn);
    return moved;
  });
}

void Editor::nudge(Point by) {
  if (floating_) {
    nudge_ = shifted_point(nudge_, by);
    return;
  }
  move_selection("Moving", [by](Document& document, Rect& region, PendingSelection& last, const std::stop_token&) {
    const Rect target = region.moved(by.x, by.y);
    if (target.clipped(document.board()->grid().bounds()) != target) {
      throw InputError("that would take the selection off the grid");
    }
    const LiftedCells lifted = document.lift(region, last.moved);
    MovedCells moved = document.move(lifted, {lifted.selected.clip, {target.left, target.top}});
    region = target;
    return moved;
  });
}

void Editor::step(bool forward, Point pointed) {
  if (!floating_) {
    const auto move = [forward](Document& document, Rect& region, PendingSelection& last, const std::stop_token& stop) {
      const LiftedCells lifted = document.lift(region, last.moved);
      Evolution evolution = last.evolution;
      const PlacedClip next =
          evolution.step(lifted.selected, forward, *document.board(), options_for_clips(document), stop);
      MovedCells moved = document.move(lifted, next);
      last.evolution = std::move(evolution);
      region = next.box();
      return moved;
    };
    return move_selection("Stepping", move, JobRunner::Kind::Cancellable);
  }
  const auto change = [forward, cell = shifted_point(pointed, nudge_)](const Document& document, PendingPaste& paste,
                                                                       const std::stop_token& stop) {
    const auto board = document.board();
    const Floating& last = *paste.cells;
    const Rect place = floating_place(last, cell, Rect::everything());
    const Clip clip{Cells(*carried_cells(last.rule, board->rule(), borrow_cells(last.clip.cells))), place.width(),
                    place.height()};
    PlacedClip next =
        paste.evolution.step({clip, {place.left, place.top}}, forward, *board, options_for_clips(document), stop);
    const Rect centred = next.clip.centred_on(cell, Rect::everything());
    return make_floating(std::move(next.clip), board->rule(),
                         {next.corner.x - centred.left, next.corner.y - centred.top});
  };
  change_paste("Stepping", JobRunner::Kind::Cancellable, change);
}

void Editor::drag_selection(Point by, const Rect& room) {
  if (!selection_ || floating_ || (!drag_ && by == Point{})) return;
  if (!drag_) {
    drag_ = std::make_shared<SelectionDrag>();
    const auto read = [drag = drag_, pending = pending_](Document& document, const Rect& region,
                                                         const std::stop_token&) {
      LiftedCells lifted = document.lift(region, pending->moved);
      const auto cells = make_floating(std::move(lifted.selected.clip), document.board()->rule());
      cells->vacated = region;
      cells->uncovered = std::move(lifted.uncovered);
      return [drag, cells] { drag->cells = cells; };
    };
    edit_selection("Moving", read);
  }
  const Rect from = selection_->clipped(room);
  if (from.empty()) return;
  drag_->by = {std::clamp(by.x, room.left - from.left, room.right - from.right),
               std::clamp(by.y, room.top - from.top, room.bottom - from.bottom)};
}

std::optional<PlacedFloating> Editor::dragged() const {
  const SelectionDrag* drag = runner_.revision() < dropped_until_ ? dropped_.get() : drag_.get();
  if (drag == nullptr || !drag->cells) return std::nullopt;
  return PlacedFloating{drag->cells, drag->cells->vacated.moved(drag->by.x, drag->by.y)};
}

void Editor::drop_selection() {
  const std::shared_ptr<SelectionDrag> drag = std::exchange(drag_, nullptr);
  if (!drag || drag->by == Point{}) return;
  nudge(drag->by);
  dropped_ = drag;
  dropped_until_ = runner_.posted();
}

void Editor::cancel_drag() {
  sketch_.reset();
  drag_.reset();
}

void Editor::lift(std::string text, std::string source) {
  if (text.empty()) return notices_.info("The clipboard holds no text");
  runner_.post(JobRunner::Kind::Cancellable, "Reading",
               [this, text = std::move(text), source = std::move(source)](Document& document, const std::stop_token&) {
                 std::vector<std::string> warnings;
                 const Warn warn = [&warnings](const std::string& warning) { warnings.push_back(warning); };
                 auto cells = read_floating(document, text, source, warn);
                 return [this, cells = std::move(cells), warnings = std::move(warnings)] {
                   drag_.reset();
                   floating_ = cells;
                   paste_ = std::make_shared<PendingPaste>(PendingPaste{cells});
                   nudge_ = {};
                   for (const std::string& warning : warnings) notices_.warn(warning);
                 };
               });
}

void Editor::change_paste(std::string label, JobRunner::Kind kind, PasteChange change) {
  runner_.post(kind, std::move(label),
               [this, paste = paste_, change = std::move(change)](Document& document, const std::stop_token& stop) {
                 paste->cells = change(document, *paste, stop);
                 return [this, paste, cells = paste->cells] {
                   if (paste == paste_) floating_ = cells;
                 };
               });
}

PlacedFloating Editor::floating_at(Point cell, const Rect& room) const {
  return {floating_, floating_place(*floating_, shifted_point(cell, nudge_), room), paste_mode_};
}

void Editor::put_down(Point cell) {
  if (!floating_) return;
  runner_.edit("Pasting", [paste = paste_, at = shifted_point(cell, nudge_), mode = paste_mode_](Document& document) {
    const Rect place = floating_place(*paste->cells, at, document.board()->grid().bounds());
    document.paste(paste->cells->clip, {place.left, place.top}, paste->cells->rule, mode);
  });
}

void Editor::drop_floating() {
  floating_.reset();
  paste_.reset();
}

}  // namespace wl

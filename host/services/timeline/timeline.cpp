#include "host/services/timeline/timeline.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>

#include "host/base/error.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/services/timeline/carried_cells.hpp"
#include "host/services/timeline/history.hpp"
#include "host/services/timeline/snapshot.hpp"
#include "host/services/timeline/watchable.hpp"

namespace wl {
namespace {

using TimelineClock = AdvanceControl::Clock;
using BoardChange = decltype(History::Edit::apply);

/// The work between snapshots is at least this many times the cost of one.
constexpr int kWorkPerSnapshot = 16;
/// Going forward by fewer generations than this is not worth a new board.
constexpr int kLeastJump = 256;

}  // namespace

/// A board at some place in the history.
struct Playhead {
  std::shared_ptr<Backend> board;
  std::uint64_t edits = 0;            ///< How many have been made.
  TimelineClock::duration unsaved{};  ///< The work since its last snapshot.
};

class Timeline::Recorder {
 public:
  Recorder(Pattern start, BoardOpener open, std::uint64_t budget, std::chrono::milliseconds spacing)
      : open_(std::move(open)),
        spacing_(spacing),
        history_(budget),
        present_{open_(start)},
        clock_(present_.board->clock()),
        furthest_(start.generation) {
    const BigInt generation = start.generation;
    history_.add(History::State{generation, 0, 0, [start = std::move(start)] { return start; }});
    publish();
  }

  [[nodiscard]] std::shared_ptr<const Backend> board() const {
    const std::lock_guard lock(mutex_);
    return shown_.board;
  }

  [[nodiscard]] Span span() const {
    std::unique_lock lock(mutex_);
    const Shown shown = shown_;
    lock.unlock();
    const BigInt now = shown.board->generation();
    return {shown.first.value_or(now), std::max(shown.furthest, now)};
  }

  [[nodiscard]] std::uint64_t memory() const {
    const std::lock_guard lock(mutex_);
    return shown_.memory;
  }

  void advance(const BigInt& generations, const AdvanceControl& control) {
    play(present_, present_.board->generation() + generations, control);
  }

  void advance_counting(std::uint64_t samples, const BigInt& step, const AdvanceControl& control,
                        const CensusSink& sink) {
    if (present_.unsaved >= interval(present_)) save(present_, control.stop);
    const auto began = clock_.now();
    present_.board->advance_counting(samples, step, control, sink);
    present_.unsaved += clock_.now() - began;
  }

  [[nodiscard]] std::optional<BigInt> replay_to_present() const {
    const BigInt now = present_.board->generation();
    const History::State* const from = history_.latest_until(now);
    return from != nullptr ? std::optional<BigInt>(now - from->generation) : std::nullopt;
  }

  bool go_to(const BigInt& wanted, const std::stop_token& stop) {
    const BigInt now = present_.board->generation();
    const BigInt goal = std::max(wanted, history_.oldest() != nullptr ? history_.oldest()->generation : now);
    const History::State* const from = history_.latest_until(goal);
    if (goal >= now && (from == nullptr || from->generation - now < kLeastJump)) return play(present_, goal, {stop});
    Playhead replay{.edits = from->edits};
    replay.board = open_(from->recall());
    if (!play(replay, goal, {stop})) return false;
    furthest_ = std::max(furthest_, now);
    present_ = std::move(replay);
    publish();
    return true;
  }

  void forget_future() {
    furthest_ = present_.board->generation();
    history_.forget_after(furthest_, present_.edits);
    publish();
  }

  /// Makes and records an edit that changes nothing if it fails.
  void make_edit(const BoardChange& change) {
    const auto began = clock_.now();
    change(present_.board);
    record(History::Edit{.apply = change}, began);
  }

  /// Makes and records an edit that hands `cells` to the board through `use`.
  void make_edit_with_cells(const CellSource& cells, const std::function<void(Backend&, const CellSource&)>& use) {
    const auto began = clock_.now();
    // With no state to replay it from, as on a board that is too large to keep, a copy would only be thrown away.
    const std::optional<Snapshot> kept = history_.oldest() != nullptr
                                             ? Snapshot::of_cells(cells, present_.board->rule(), history_.largest())
                                             : std::nullopt;
    try {
      use(*present_.board, cells);
    } catch (const Error&) {
      // Some of the cells may be on the board, and a replay could not tell which.
      record(replacement(), began);
      throw;
    }
    if (!kept) return record(std::nullopt, began);
    const auto again = [use, cells = *kept](std::shared_ptr<Backend>& board) { use(*board, *cells.pattern().cells); };
    record(History::Edit{.bytes = kept->bytes(), .apply = again}, began);
  }

  void try_edits(const std::function<void()>& edits, const std::function<void(Backend&)>& restore) {
    History history = history_;
    Playhead present = present_;
    BigInt furthest = furthest_;
    try {
      edits();
    } catch (const Interrupted&) {
      try {
        restore(*present.board);
      } catch (const Error&) {
        record(replacement(), clock_.now());
        throw;
      }
      history_ = std::move(history);
      present_ = std::move(present);
      furthest_ = std::move(furthest);
      publish();
      throw;
    }
  }

  void reopen(const Pattern& cells, BoardOpener open) {
    present_.board = open(cells);
    open_ = std::move(open);
    publish();
  }

  [[nodiscard]] const BoardOpener& opener() const { return open_; }

 private:
  /// What other threads see.
  struct Shown {
    std::shared_ptr<const Backend> board;
    std::optional<BigInt> first;
    BigInt furthest;
    std::uint64_t memory = 0;
  };

  void publish() {
    Shown shown{present_.board, std::nullopt, furthest_, history_.memory()};
    if (history_.oldest() != nullptr) shown.first = history_.oldest()->generation;
    const std::lock_guard lock(mutex_);
    std::swap(shown_, shown);
  }

  /// An edit that puts the board as it is now in place of whatever is there. Absent if that is too large.
  [[nodiscard]] std::optional<History::Edit> replacement() const {
    const std::optional<Snapshot> kept = Snapshot::of_board(*present_.board, history_.largest());
    if (!kept) return std::nullopt;
    return History::Edit{.bytes = kept->bytes(), .apply = [this, state = *kept](std::shared_ptr<Backend>& board) {
                           board = open_(state.pattern());
                         }};
  }

  /// Records an edit that has just been made. An absent `edit` means that it cannot be replayed, so the past is
  /// dropped.
  void record(std::optional<History::Edit> edit, TimelineClock::time_point began) {
    const bool had_past = history_.oldest() != nullptr;
    forget_future();
    if (edit) {
      edit->generation = furthest_;
      history_.add(std::move(*edit));
    } else {
      history_.forget_everything();
    }
    present_.edits = history_.edit_count();
    present_.unsaved += clock_.now() - began;
    if (had_past && history_.oldest() == nullptr) save(present_, {});
    publish();
  }

  [[nodiscard]] TimelineClock::duration interval(const Playhead& head) const {
    // Before a snapshot has been timed, reckon on four bytes a nanosecond.
    const std::chrono::nanoseconds guess(head.board->usage().memory / 4);
    const TimelineClock::duration cost = snapshot_cost_.value_or(guess);
    return std::max<TimelineClock::duration>(spacing_, kWorkPerSnapshot * cost);
  }

  void save(Playhead& head, const std::stop_token& stop) {
    const auto began = clock_.now();
    const std::optional<Snapshot> kept = Snapshot::of_board(*head.board, history_.largest(), stop);
    if (!kept && stop.stop_requested()) return;
    head.unsaved = {};
    snapshot_cost_ = clock_.now() - began;
    if (!kept) {
      // A board that is too large now is likely to stay so.
      *snapshot_cost_ *= kWorkPerSnapshot;
      return;
    }
    history_.add(History::State{head.board->generation(), head.edits, kept->bytes(),
                                [state = *kept] { return state.pattern(); }});
    publish();
  }

  /// Makes the recorded edits of the generation that `head` is at.
  void repeat_edits(Playhead& head) {
    const BigInt now = head.board->generation();
    const History::Edit* edit = history_.edit(head.edits);
    if (edit == nullptr || edit->generation != now) return;
    for (; edit != nullptr && edit->generation == now; edit = history_.edit(++head.edits)) edit->apply(head.board);
    publish();
  }

  /// Moves `head` forward, with the edits and snapshots on the way. Returns whether it has reached `goal`.
  bool play(Playhead& head, const BigInt& goal, const AdvanceControl& control) {
    repeat_edits(head);
    for (BigInt now = head.board->generation(); now < goal; now = head.board->generation()) {
      if (head.unsaved >= interval(head)) save(head, control.stop);
      if (control.stop.stop_requested()) return false;
      const History::Edit* const next = history_.edit(head.edits);
      const auto began = clock_.now();
      const auto pause = began + interval(head) - head.unsaved;
      head.board->advance((next != nullptr ? std::min(goal, next->generation) : goal) - now,
                          {control.stop, std::min(pause, control.deadline.value_or(pause))});
      repeat_edits(head);
      const auto ended = clock_.now();
      head.unsaved += ended - began;
      if (control.deadline && ended >= *control.deadline) break;
    }
    return head.board->generation() == goal;
  }

  BoardOpener open_;
  TimelineClock::duration spacing_;
  History history_;
  Playhead present_;
  const TimeSource& clock_;
  BigInt furthest_;  // The furthest generation reached, not counting the present one.
  std::optional<TimelineClock::duration> snapshot_cost_;
  mutable std::mutex mutex_;
  Shown shown_;
};

Timeline::Timeline(Pattern start, BoardOpener open, std::uint64_t budget, std::chrono::milliseconds spacing)
    : recorder_(std::make_unique<Recorder>(std::move(start), std::move(open), budget, spacing)) {}

Timeline::~Timeline() = default;

std::shared_ptr<const Backend> Timeline::board() const { return recorder_->board(); }

Timeline::Span Timeline::span() const { return recorder_->span(); }

std::uint64_t Timeline::memory() const { return recorder_->memory(); }

void Timeline::advance(const BigInt& generations, const AdvanceControl& control) {
  recorder_->advance(generations, control);
}

void Timeline::advance_counting(std::uint64_t samples, const BigInt& step, const AdvanceControl& control,
                                const CensusSink& sink) {
  recorder_->advance_counting(samples, step, control, sink);
}

std::optional<BigInt> Timeline::replay_to_present() const { return recorder_->replay_to_present(); }

bool Timeline::go_to(const BigInt& generation, const std::stop_token& stop) {
  return recorder_->go_to(generation, stop);
}

void Timeline::forget_future() { recorder_->forget_future(); }

void Timeline::write(std::span<const Block> blocks, Blend blend) {
  // Checked before any is written, so that a refusal leaves the board and its history alone.
  const RuleShape shape = board()->shape();
  check_states(blocks, blend == Blend::Add ? shape.states : 1 << shape.planes());
  Cells cells;
  for (const Block& block : blocks) cells.block_at(block.corner, block.plane) = block;
  recorder_->make_edit_with_cells(cells, [blend](Backend& board, const CellSource& source) {
    source.read(Rect::everything(), [&](std::span<const Block> some) { board.write(some, blend); });
  });
}

void Timeline::load(const CellSource& source) {
  recorder_->make_edit_with_cells(source, [](Backend& board, const CellSource& cells) { board.load(cells); });
}

void Timeline::clear(const Rect& region) {
  recorder_->make_edit([region](std::shared_ptr<Backend>& board) { board->clear(region); });
}

void Timeline::fill_soup(const Rect& region, const SoupRecipe& recipe) {
  recorder_->make_edit([region, recipe](std::shared_ptr<Backend>& board) { board->fill_soup(region, recipe); });
}

void Timeline::set_rule(const Rule& rule, const Grid& grid) {
  recorder_->make_edit([&open = recorder_->opener(), rule, grid](std::shared_ptr<Backend>& board) {
    board =
        open({rule, grid, board->generation(), carried_cells(board->rule(), rule, watchable_pattern(*board).cells)});
  });
}

void Timeline::try_edits(const std::function<void()>& edits, const std::function<void(Backend&)>& restore) {
  recorder_->try_edits(edits, restore);
}

void Timeline::reopen(const Pattern& cells, BoardOpener open) { recorder_->reopen(cells, std::move(open)); }

}  // namespace wl

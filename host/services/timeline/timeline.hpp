#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "host/model/backend/opener.hpp"

namespace wl {

/// A board together with its past: any earlier generation can be had again exactly, edits included.
///
/// There is one history. A generation's state is that after all the edits made at it. Going back keeps what followed,
/// and going forward again repeats its edits; an edit in the past discards it.
///
/// One thread at a time may call the members that change the timeline. Any thread may call the const ones at any time.
class Timeline {
 public:
  /// The generations that the history covers.
  struct Span {
    BigInt first;  ///< The start, unless edits have outgrown the budget.
    BigInt last;   ///< The furthest reached.
  };

  /// Opens a board for `start`, which is kept. Snapshots and edits take up to `budget` bytes more. For a soup, start
  /// with no cells and call `fill_soup`, which takes no memory to record.
  ///
  /// A snapshot is taken after each `spacing` of work, so a step back replays no more than that. They are spaced
  /// further apart if they would take more than a sixteenth of the time. Work is timed by the first board's clock.
  Timeline(Pattern start, BoardOpener open, std::uint64_t budget,
           std::chrono::milliseconds spacing = std::chrono::milliseconds(20));
  ~Timeline();

  /// The board as it is now. `go_to`, `set_rule` and a replayed change of rule put another in its place, so ask anew
  /// for each frame.
  [[nodiscard]] std::shared_ptr<const Backend> board() const;
  [[nodiscard]] Span span() const;
  /// Bytes that the history takes.
  [[nodiscard]] std::uint64_t memory() const;
  /// How many generations a return to the present one would replay. Absent if there could be none. Unlike the other
  /// const members, it is for the thread that changes the timeline.
  [[nodiscard]] std::optional<BigInt> replay_to_present() const;

  /// As Backend::advance.
  void advance(const BigInt& generations, const AdvanceControl& control = {});
  /// As Backend::advance_counting. The present must be the end of the history. Nothing before it is forgotten.
  void advance_counting(std::uint64_t samples, const BigInt& step, const AdvanceControl& control,
                        const CensusSink& sink);

  /// Goes either way, but no further back than `span().first`. The past is replayed on a second board, which takes over
  /// when it arrives: if `stop` is requested before that, nothing has changed. Returns whether it arrived.
  bool go_to(const BigInt& generation, const std::stop_token& stop = {});

  /// Discards the history after the present, with its edits.
  void forget_future();

  // The edits of Backend, recorded.

  void write(std::span<const Block> blocks, Blend blend);
  void load(const CellSource& source);
  void clear(const Rect& region);
  void fill_soup(const Rect& region, const SoupRecipe& recipe);
  /// Carries the cells over to another rule or grid, as `carried_cells` does.
  void set_rule(const Rule& rule, const Grid& grid);

  /// Calls `edits`. If that throws Interrupted, the history and the board are put back as they were, future included.
  /// `restore` must then undo any change to the cells, on the board that it is given.
  void try_edits(const std::function<void()>& edits, const std::function<void(Backend&)>& restore);

  /// Puts a board that holds `cells` in place of the present one, and uses `open` for it and all later boards. Nothing
  /// is recorded, so the timeline may be changed again only while its board holds what it did before.
  void reopen(const Pattern& cells, BoardOpener open);

 private:
  class Recorder;
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace wl

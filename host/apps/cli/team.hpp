#pragma once

#include <functional>
#include <memory>
#include <string>

#include "host/services/request/board_files.hpp"
#include "host/services/request/board_request.hpp"

namespace wl {

/// The processes that carry out a command together. This one is a process on its own; warplife-mpi derives its own.
///
/// Every member runs the same code, and makes the same calls in the same order on the team and on the board, from its
/// main thread. So any of them may be collective. The exceptions are `size`, `rank`, `leads`, and the board's
/// `generation` and `name`. The `stop` and `deadline` that `advance` is given differ between members: the back end must
/// agree where it ends.
class Team {
 public:
  virtual ~Team() = default;

  /// How many members there are.
  [[nodiscard]] virtual int size() const { return 1; }

  /// This one's place among them. The leader's is 0.
  [[nodiscard]] virtual int rank() const { return 0; }

  /// True on the one member that prints and writes `--stats`.
  [[nodiscard]] virtual bool leads() const { return true; }

  /// Whether any member passes true. Whatever depends on a clock or a signal is decided through this.
  virtual bool any(bool vote) { return vote; }

  /// Runs `work`, which is not collective. If it throws a wl::Error on any member, this throws that on all of them.
  virtual void together(const std::function<void()>& work) { work(); }

  /// Runs `work` on the leader alone. What it throws is thrown on all members, and unlike after `together`, they can go
  /// on: to save a checkpoint, for one. The same holds for `lend`.
  virtual void lead(const std::function<void()>& work) { work(); }

  /// Gives the leader each member's `bytes`.
  virtual void gather(const std::string& bytes, const std::function<void(int rank, const std::string&)>& use) {
    use(0, bytes);
  }

  /// The leader's `bytes`.
  virtual std::string broadcast(const std::string& bytes) { return bytes; }

  /// For work that the members do apart: `options` with this one's share of its machine, unless they name one.
  virtual BackendOptions own_share(const BackendOptions& options) { return options; }

  /// Told what a run is about to do, before any board is opened.
  virtual void announce(const BoardPlan& /*plan*/, const BackendOptions& /*options*/) {}

  virtual std::unique_ptr<Backend> open(const BoardPlan& plan, const BackendOptions& options) {
    return open_planned_board(plan, options);
  }

  // In a team of one, the next two throw Interrupted when a stop is requested.

  /// A scratch board, as `--until-stable` needs, from cells that are in memory.
  virtual std::unique_ptr<Backend> open_copy(const Pattern& pattern, const BackendOptions& options,
                                             const std::stop_token& stop);
  /// Writes a checkpoint, whatever the extension of `path`.
  virtual void save_checkpoint(const Backend& board, const std::string& path, const SaveRequest& request) {
    save_board_checkpoint(board, path, request);
  }

  /// This one's part of `Usage::updates`, for a board from `open`. Not collective.
  [[nodiscard]] virtual double own_updates(const Backend& board) const { return board.usage().updates; }

  /// Runs `use` on the leader, with a board on which it alone may call the const members. Serves `--output`.
  virtual void lend(const Backend& board, const std::function<void(const Backend&)>& use) { use(board); }
};

}  // namespace wl

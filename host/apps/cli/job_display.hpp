#pragma once

#include <cstdint>
#include <optional>

#include "host/apps/cli/console.hpp"
#include "host/services/request/board_request.hpp"
#include "host/services/search/findings.hpp"

namespace wl {

/// Lets people watch a run or a search. host/apps/web has the one for `--serve`, which this keeps out of the viewer.
///
/// A run's calls are collective, as those of a Team are. A search's are the leader's alone.
class JobDisplay {
 public:
  virtual ~JobDisplay() = default;

  /// Before any board is opened. `target` is the generation at which the run will end, if that is known.
  virtual void begin_run(const BoardRequest& request, const std::optional<BigInt>& target, const Console& console) = 0;
  /// Names the run's board, or null for none. Not collective, and throws nothing.
  virtual void set_board(const Backend* board) = 0;
  /// When an advance that starts now should return, if it need ever, so that the run asks `wants_board`. Not
  /// collective.
  [[nodiscard]] virtual std::optional<AdvanceControl::Clock::time_point> deadline() const = 0;
  /// Not collective. If it is true on any member, all call `show_board` before the next advance.
  [[nodiscard]] virtual bool wants_board() const = 0;
  virtual void show_board() = 0;
  /// Shows `result` last. Later calls do nothing.
  virtual void end_run(const Backend& result) = 0;

  virtual void begin_search(std::optional<std::uint64_t> soups, const Console& console) = 0;
  virtual void show_search(const SearchState& state) = 0;
  virtual void end_search(const SearchState& state) = 0;
};

/// Has a display show a board for as long as this lives.
class DisplayedBoard {
 public:
  DisplayedBoard(JobDisplay& display, const Backend& board) : display_(display) { display_.set_board(&board); }
  ~DisplayedBoard() { display_.set_board(nullptr); }
  DisplayedBoard(const DisplayedBoard&) = delete;
  DisplayedBoard& operator=(const DisplayedBoard&) = delete;

 private:
  JobDisplay& display_;
};

}  // namespace wl

#pragma once

#include "host/apps/library/translate.hpp"
#include "host/services/request/board_request.hpp"
#include "host/services/timeline/look_ahead.hpp"

namespace warplife {

/// A timeline, and the edits that have not reached it yet: written one by one, each would cost a whole block.
class Simulation::State {
 public:
  /// `request` need only say where the cells come from. `amend` may change the plan before its warnings are given.
  static Simulation open(wl::BoardRequest request, const Loader& loader, const Options& options,
                         const std::function<void(wl::BoardPlan&)>& amend = {});

  State(const wl::BoardPlan& planned, const Options& options);

  [[nodiscard]] const wl::Rule& rule() const { return rule_; }
  [[nodiscard]] const wl::Grid& grid() const { return grid_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const wl::SaveRequest& saving() const { return saving_; }
  [[nodiscard]] const wl::BoardOpener& opener() const { return open_; }

  [[nodiscard]] wl::State get(wl::Point cell);
  /// Throws what `set` would.
  void check_cell(wl::Point cell, int state) const;
  void set(wl::Point cell, int state);

  /// The timeline, with the pending edits applied. Call it again for each change, and do not keep the result.
  wl::Timeline& timeline();
  /// Puts another board in place of this one and its history.
  void restart(wl::Pattern start);
  [[nodiscard]] std::unique_ptr<wl::Backend> copy_of_board();

  [[nodiscard]] Integer generation();
  /// Throws unless the history covers `generation`, or can be taken on to it.
  void check_reachable(const Integer& generation);
  wl::Census census_in_series(const Integer& generation, const Integer& step);

  /// Calls `use` with the board as it is after all edits.
  auto read(const auto& use) {
    return with_public_errors([&] { return use(*timeline().board()); });
  }

 private:
  /// HashLife may have cells beyond 2^60, so those are not simply dead.
  [[nodiscard]] bool on_grid(wl::Point cell) const;

  Options options_;
  wl::Rule rule_;
  wl::Grid grid_;
  wl::SaveRequest saving_;
  wl::BoardOpener open_;
  std::unique_ptr<wl::Timeline> timeline_;
  std::unique_ptr<wl::LookAhead> look_ahead_;
  wl::Cells touched_;
  wl::Cells killed_;      // The touched cells that are to be dead. They are in state 1 there.
  wl::Rect seen_region_;  // The block that `get` last read, as its next cell is most often there too.
  wl::Cells seen_;
};

/// Throws InputError unless `rule` has the state.
void check_state(const wl::Rule& rule, int state);

}  // namespace warplife

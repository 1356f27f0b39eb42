#include "host/apps/library/simulation_state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/model/backend/board_pattern.hpp"

namespace warplife {

void check_state(const wl::Rule& rule, int state) {
  if (const int states = rule.shape().states; state < 0 || state >= states) {
    throw wl::InputError(fmt::format("{} has no state {}; its states are 0 to {}", rule.name(), state, states - 1));
  }
}

Simulation Simulation::State::open(wl::BoardRequest request, const Loader& loader, const Options& options,
                                   const std::function<void(wl::BoardPlan&)>& amend) {
  request.rule = options.rule;
  request.grid = options.grid;
  request.rule_folders.assign(loader.rule_folders.begin(), loader.rule_folders.end());
  request.marks = loader.marks;
  return with_public_errors([&] {
    wl::BoardPlan planned = wl::plan_board(request, options.max_memory);
    if (amend) amend(planned);
    for (const std::string& warning : planned.warnings) {
      if (options.warn) options.warn(warning);
    }
    return Simulation(std::make_unique<State>(planned, options));
  });
}

Simulation::State::State(const wl::BoardPlan& planned, const Options& options)
    : options_(options),
      rule_(planned.pattern.rule),
      grid_(planned.pattern.grid),
      saving_{.notes = planned.pattern.notes, .threads = options.threads, .warn = options.warn},
      open_([backend = backend_options(options)](const wl::Pattern& pattern) {
        return wl::open_board(pattern, backend);
      }) {
  restart(planned.pattern);
  if (!planned.soup.empty()) timeline_->fill_soup(planned.soup, planned.recipe);
}

wl::State Simulation::State::get(wl::Point cell) {
  if (!on_grid(cell)) return 0;
  if (const wl::State state = touched_.state(cell); state != 0) return killed_.get(cell) ? 0 : state;
  if (!seen_region_.contains(cell)) {
    look_ahead_->return_to_present();
    const wl::Rect block = wl::Rect::at(wl::Block::corner_of(cell), wl::kBlockSide, wl::kBlockSide);
    seen_ = wl::Cells(*timeline_->board(), block);
    seen_region_ = block;
  }
  return seen_.state(cell);
}

void Simulation::State::check_cell(wl::Point cell, int state) const {
  if (!on_grid(cell)) throw wl::InputError(fmt::format("({}, {}) is outside the grid", cell.x, cell.y));
  check_state(rule_, state);
}

void Simulation::State::set(wl::Point cell, int state) {
  check_cell(cell, state);
  touched_.set_state(cell, static_cast<wl::State>(std::max(state, 1)));
  killed_.set(cell, state == 0);
}

wl::Timeline& Simulation::State::timeline() {
  look_ahead_->return_to_present();
  seen_region_ = {};
  if (touched_.block_count() != 0) {
    // Edits that do not fit are dropped, so that the board stays readable.
    const wl::Cells killed = std::exchange(killed_, {});
    timeline_->load(std::exchange(touched_, {}));
    killed.read(grid_.bounds(),
                [this](std::span<const wl::Block> blocks) { timeline_->write(blocks, wl::Blend::Toggle); });
  }
  return *timeline_;
}

void Simulation::State::restart(wl::Pattern start) {
  timeline_ = std::make_unique<wl::Timeline>(std::move(start), open_, options_.history_memory);
  look_ahead_ = std::make_unique<wl::LookAhead>(*timeline_);
  seen_region_ = {};
}

std::unique_ptr<wl::Backend> Simulation::State::copy_of_board() {
  return open_(wl::board_pattern(*timeline().board()));
}

Integer Simulation::State::generation() {
  return touched_.block_count() == 0 ? look_ahead_->present() : timeline().board()->generation();
}

void Simulation::State::check_reachable(const Integer& generation) {
  if (touched_.block_count() != 0) timeline();
  if (const Integer first = timeline_->span().first; generation < first) {
    throw wl::InputError(
        fmt::format("cannot go to generation {}: the history begins at {}", generation.get_str(), first.get_str()));
  }
}

wl::Census Simulation::State::census_in_series(const Integer& generation, const Integer& step) {
  check_reachable(generation);
  seen_region_ = {};
  return look_ahead_->census_at(generation, step);
}

bool Simulation::State::on_grid(wl::Point cell) const {
  const wl::Rect bounds = grid_.bounds();
  if (!bounds.contains({grid_.width != 0 ? cell.x : 0, grid_.height != 0 ? cell.y : 0})) return false;
  if (bounds.contains(cell)) return true;
  throw wl::LimitError(
      fmt::format("({}, {}) is past the limit of 2^60 for single cells; paint or save the board", cell.x, cell.y));
}

}  // namespace warplife

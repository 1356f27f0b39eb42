// What a pattern is, when it settles, and what it leaves.
#include <fmt/format.h>

#include "host/apps/library/progress.hpp"
#include "host/apps/library/simulation_state.hpp"
#include "host/model/backend/board_pattern.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/services/analysis/identify.hpp"
#include "host/services/analysis/stability.hpp"
#include "host/services/census/board_census.hpp"

namespace warplife {
namespace {

Identity::Kind public_kind(wl::Identity::Kind kind) {
  switch (kind) {
    case wl::Identity::Kind::Dies:
      return Identity::Kind::Dies;
    case wl::Identity::Kind::StillLife:
      return Identity::Kind::StillLife;
    case wl::Identity::Kind::Oscillator:
      return Identity::Kind::Oscillator;
    case wl::Identity::Kind::Spaceship:
      return Identity::Kind::Spaceship;
    case wl::Identity::Kind::Unknown:
      break;
  }
  return Identity::Kind::Unknown;
}

ObjectCensus::Outcome public_outcome(wl::FinalCensus::Outcome outcome) {
  switch (outcome) {
    case wl::FinalCensus::Outcome::Settled:
      return ObjectCensus::Outcome::Settled;
    case wl::FinalCensus::Outcome::Growing:
      return ObjectCensus::Outcome::Growing;
    case wl::FinalCensus::Outcome::Exploded:
      return ObjectCensus::Outcome::Exploded;
    case wl::FinalCensus::Outcome::Unsettled:
      return ObjectCensus::Outcome::Unsettled;
    case wl::FinalCensus::Outcome::Interrupted:
      break;
  }
  return ObjectCensus::Outcome::Cancelled;
}

ObjectCensus public_objects(const wl::BoardCensus& counted) {
  ObjectCensus census{.generation = counted.generation,
                      .unidentified_clusters = counted.unidentified.count,
                      .unidentified_population = counted.unidentified.population};
  for (const wl::CensusEntry& entry : counted.entries)
    census.objects.push_back({entry.apgcode, entry.name, entry.count});
  return census;
}

void check_wait(const Integer& generations) {
  if (generations < 0) throw wl::InputError("cannot wait for a negative number of generations");
}

}  // namespace

Identity Simulation::identify(std::int64_t generations, const Control& control) const {
  return with_public_errors([&] {
    check_wait(generations);
    if (generations > wl::kMostIdentifyGenerations) {
      throw wl::LimitError(fmt::format("identify waits for {} generations at most; try running until stable",
                                       wl::with_separators(wl::kMostIdentifyGenerations)));
    }
    const std::unique_ptr<wl::Backend> board = state_->copy_of_board();
    const wl::Identity found = run_with_progress(
        *board, control, [&](const std::stop_token& stop) { return wl::identify(*board, generations, stop); });
    return Identity{.kind = public_kind(found.kind),
                    .preperiod = found.preperiod,
                    .period = found.period,
                    .dx = found.dx,
                    .dy = found.dy,
                    .min_population = found.min_population,
                    .max_population = found.max_population,
                    .apgcode = found.apgcode,
                    .speed = found.speed(),
                    .description = found.description()};
  });
}

std::optional<Settling> Simulation::run_until_stable(const std::optional<Integer>& generations,
                                                     const Control& control) {
  return with_public_errors([&]() -> std::optional<Settling> {
    check_wait(generations.value_or(0));
    // Edits that lay ahead would unsettle it.
    state_->timeline().forget_future();
    const Integer start = generation();
    ProgressPacer pacer(control);
    const wl::RunOn step = [&](const Integer& more) {
      const Integer wanted = generation() + more;
      const Integer target = generations ? std::min<Integer>(wanted, start + *generations) : wanted;
      return go_to(target, pacer.control()) && target == wanted;
    };
    std::optional<wl::Settling> found =
        wl::run_until_stable(*state_->timeline().board(), step, state_->opener(), {.stop = control.stop});
    if (found && found->generation < state_->timeline().span().first) {
      const std::shared_ptr<const wl::Backend> settled = std::move(found->board);
      wl::Pattern pattern = wl::board_pattern(*settled);
      pattern.cells = settled;
      state_->restart(std::move(pattern));
    } else if (found) {
      found->board.reset();
      if (!state_->timeline().go_to(found->generation, control.stop)) found.reset();
      state_->timeline().forget_future();
    }
    if (control.progress) control.progress(generation());
    if (!found) return std::nullopt;
    return Settling{found->generation, found->period, found->escaping, found->or_before};
  });
}

ObjectCensus Simulation::objects(const Control& control) const {
  return state_->read([&](const wl::Backend& board) {
    try {
      return public_objects(run_with_progress(board, control, [&](const std::stop_token& stop) {
        return wl::census_now(board, {state_->opener(), stop});
      }));
    } catch (const wl::Interrupted&) {
      return ObjectCensus{.outcome = ObjectCensus::Outcome::Cancelled, .generation = board.generation()};
    }
  });
}

ObjectCensus Simulation::final_objects(const Integer& generations, const Control& control) const {
  return with_public_errors([&] {
    check_wait(generations);
    const std::unique_ptr<wl::Backend> board = state_->copy_of_board();
    const wl::FinalCensus found = run_with_progress(*board, control, [&](const std::stop_token& stop) {
      return wl::final_census(*board, generations, {state_->opener(), stop});
    });
    ObjectCensus census = public_objects(found.census);
    census.outcome = public_outcome(found.outcome);
    census.generation = found.settled_at.value_or(census.generation);
    census.or_before = found.or_before;
    return census;
  });
}

}  // namespace warplife

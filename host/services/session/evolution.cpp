#include "host/services/session/evolution.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/numbers.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/services/analysis/identify.hpp"

namespace wl {

Evolution::Stage Evolution::stage_of(const PlacedClip& cells, const Backend& board) {
  const RuleShape& shape = board.shape();
  const Rect grid = board.grid().bounds();
  const auto parity = static_cast<int>((cells.corner.x - grid.left + cells.corner.y - grid.top) & 1);
  return {cells.clip, board.rule(), shape.phases > 1 && board.generation() % 2 != 0 ? 1 : 0,
          shape.checkered ? parity : 0};
}

PlacedClip Evolution::evolved(const Stage& first, std::int64_t generations, const BackendOptions& options,
                              const std::stop_token& stop) {
  const std::optional<BigRect> before = first.clip.cells.census().bounds;
  if (generations == 0 || !before) return {first.clip, {}};
  const Pattern pattern{.rule = first.rule,
                        .generation = first.phase,
                        .cells = std::make_shared<Cells>(first.clip.cells.moved(first.parity, 0))};
  Point travelled;
  if (generations < 0) {
    const Identity identity = identify(*open_board(pattern, options), kLongestPeriod, stop);
    throw_if_stopped(stop);
    if (identity.period == 0 || identity.preperiod != 0) {
      throw InputError(fmt::format("these cells do not come back within {} generations, so they cannot be stepped back",
                                   with_separators(kLongestPeriod)));
    }
    const std::int64_t period = std::lcm(identity.period, std::int64_t{first.rule.shape().phases});
    const std::int64_t laps = floor_div(generations, period) * (period / identity.period);
    travelled = {laps * identity.dx, laps * identity.dy};
    generations = floor_mod(generations, period);
  }
  const std::unique_ptr<Backend> board = open_board(pattern, options);
  board->advance(generations, {stop});
  throw_if_stopped(stop);
  const std::optional<BigRect> after = board->census().bounds;
  if (!after) return {{{}, first.clip.width, first.clip.height}, {}};
  const Rect was = *before->narrow();
  const Rect now = *after->narrow();
  const Rect box{now.left - was.left, now.top - was.top, now.right + first.clip.width - was.right,
                 now.bottom + first.clip.height - was.bottom};
  return {Clip::cut_from(*board, box, UINT64_MAX), {box.left - first.parity + travelled.x, box.top + travelled.y}};
}

PlacedClip Evolution::step(const PlacedClip& cells, bool forward, const Backend& board, const BackendOptions& options,
                           const std::stop_token& stop) {
  Evolution next = *this;
  if (Stage given = stage_of(cells, board); !latest_ || given != *latest_) {
    next = {};
    next.first_ = std::make_shared<Stage>(std::move(given));
  }
  next.generations_ += forward ? board.shape().phases : -board.shape().phases;
  PlacedClip result = evolved(*next.first_, next.generations_, options, stop);
  const Point before = std::exchange(next.shift_, result.corner);
  result.corner = {cells.corner.x + next.shift_.x - before.x, cells.corner.y + next.shift_.y - before.y};
  next.latest_ = std::make_shared<Stage>(stage_of(result, board));
  *this = std::move(next);
  return result;
}

}  // namespace wl

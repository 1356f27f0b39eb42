#include "host/services/session/forecast.hpp"

#include "host/base/error.hpp"
#include "host/engines/table.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/services/session/clip.hpp"
#include "host/services/session/shapes.hpp"

namespace wl {
namespace {

/// The cells of `regions`. Absent if they take more than `most_blocks`.
std::optional<Cells> cells_if_few(const CellSource& source, const std::vector<Rect>& regions, std::size_t most_blocks) {
  struct TooMany {};
  Cells cells;
  try {
    for (const Rect& region : regions) {
      for_each_block(source, region, [&](const Block& block) {
        cells.add(block);
        if (cells.block_count() > most_blocks) throw TooMany{};
      });
    }
  } catch (const TooMany&) {
    return std::nullopt;
  }
  return cells;
}

/// Where the cells lie that are within `halo` of `exact`.
std::vector<Rect> regions_in_reach(const Rect& exact, int halo, const Grid& grid) {
  const Rect near = exact.grown(halo);
  const Rect bounds = grid.bounds();
  if (near.clipped(Rect::everything()) != near) throw LimitError("the paste is too near to 2^60 cells from the origin");
  if (near.clipped(bounds) == near || grid.topology == Topology::Plane) return {near};
  const int across = grid.width != 0 ? halo : 0;
  const int down = grid.height != 0 ? halo : 0;
  std::vector<Rect> regions =
      parts_outside(bounds, {bounds.left + across, bounds.top + down, bounds.right - across, bounds.bottom - down});
  regions.push_back(near);
  return regions;
}

/// Reads as much of `board` as `plan` needs, which it settles.
Pattern read_for_forecast(const Backend& board, const Rect& box, Forecast& plan, const std::stop_token& stop,
                          const ForecastLimits& limits) {
  const StoppableCells source(board, stop);
  const auto held = board.hold();
  std::optional<Cells> cells = cells_if_few(source, {Rect::everything()}, limits.whole_blocks);
  if (cells && cells->census() != board.census()) cells.reset();  // Some are too far out to be read.
  while (!cells) {
    const int halo = board.shape().halo(plan.generations);
    plan.exact = box.grown(halo).clipped(board.grid().bounds());
    cells = cells_if_few(source, regions_in_reach(*plan.exact, halo, board.grid()), limits.most_blocks);
    if (cells) break;
    plan.generations /= 2;
    if (plan.generations == 0) throw LimitError("there are too many cells under the paste");
  }
  return {.rule = board.rule(),
          .grid = board.grid(),
          .generation = board.generation(),
          .cells = std::make_shared<Cells>(std::move(*cells)),
          .boundary = board.boundary()};
}

}  // namespace

Forecast forecast(const Backend& board, const TrialPaste& paste, int generations, const std::stop_token& stop,
                  const ForecastLimits& limits) {
  constexpr std::uint64_t kMostBytes = 256 << 20;
  Forecast result{.generations = generations};
  const std::shared_ptr<Backend> trial = open_board(read_for_forecast(board, paste.box, result, stop, limits),
                                                    {.kind = BackendKind::Cpu, .threads = 1, .max_memory = kMostBytes});
  const RuleShape& shape = trial->shape();
  PasteEdit{.cleared = paste.vacated, .added = paste.uncovered}.apply_to(*trial, stop);
  paste_edit(*trial, paste.cells, paste.box, paste.mode, shape.states).apply_to(*trial, stop);

  // Equal strides let tiles sleep.
  const int stride = shape.binary() ? 48 : 8;
  const double most_updates = shape.binary() ? limits.most_updates : limits.most_updates / 32;
  int done = 0;
  while (done < result.generations && trial->usage().updates <= most_updates) {
    const int more = std::min(stride, result.generations - done);
    trial->advance(more, {stop});
    throw_if_stopped(stop);
    done += more;
  }
  result.generations = done;
  if (result.exact) {
    for (const Rect& part : parts_outside(Rect::everything(), *result.exact)) trial->clear(part);
  }
  result.board = trial;
  return result;
}

}  // namespace wl

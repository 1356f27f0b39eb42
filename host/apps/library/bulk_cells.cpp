// Reading and writing many cells at once.
#include <fmt/format.h>

#include <bit>

#include "host/apps/library/simulation_state.hpp"
#include "host/io/formats/arrays.hpp"
#include "host/model/pattern/quadtree.hpp"
#include "host/model/pattern/reflection.hpp"
#include "host/model/pattern/state_array.hpp"

namespace warplife {
namespace {

std::string box_text(const Box& box) {
  return fmt::format("{}x{} cells from ({}, {})", box.width.get_str(), box.height.get_str(), box.x.get_str(),
                     box.y.get_str());
}

Integer area_of(const Box& box) {
  if (box.width < 0 || box.height < 0) throw wl::InputError("a region cannot be " + box_text(box));
  return box.width * box.height;
}

wl::Rect rect_of(const Box& box) {
  if (area_of(box) == 0) return {};
  const std::optional<wl::Rect> rect = wl::BigRect{box.x, box.y, box.width, box.height}.narrow();
  if (!rect) throw wl::LimitError(box_text(box) + " reach past the limit of 2^60; paint or save the board");
  return *rect;
}

Box box_of(const wl::Rect& rect) { return {rect.left, rect.top, rect.width(), rect.height()}; }

wl::Rect rect_within(const wl::Grid& grid, const Box& box) {
  const wl::Rect rect = rect_of(box);
  if (!rect.empty() && rect.clipped(grid.bounds()) != rect) {
    throw wl::InputError(
        fmt::format("{} do not lie within the grid, which is {}", box_text(box), box_text(box_of(grid.bounds()))));
  }
  return rect;
}

void check_array_covers(const Box& region, std::size_t size) {
  if (area_of(region) != size) {
    throw wl::InputError(fmt::format("an array of {} states does not match {}", size, box_text(region)));
  }
}

wl::Cells cells_of_array(std::span<const std::uint8_t> states, ArrayOrder order, const Box& region,
                         const wl::Rule& rule, const wl::Grid& grid) {
  check_array_covers(region, states.size());
  const wl::Rect rect = rect_within(grid, region);
  // Columns are packed as if they were rows, since bits are turned far faster than bytes.
  const wl::Rect stored = order == ArrayOrder::Rows ? rect : wl::Rect{rect.top, rect.left, rect.bottom, rect.right};
  const wl::StateArray array(states, stored);
  check_state(rule, array.highest_state());
  if (order == ArrayOrder::Rows) return wl::Cells(array);
  return wl::reflected_cells(array, stored, {.transpose = true}, {rect.left, rect.top});
}

wl::Reflections reflections_for(Orientation orientation) {
  switch (orientation) {
    case Orientation::Unchanged:
      return {};
    case Orientation::Clockwise:
      return {.transpose = true, .left_right = true};
    case Orientation::HalfTurn:
      return {.left_right = true, .top_bottom = true};
    case Orientation::Anticlockwise:
      return {.transpose = true, .top_bottom = true};
    case Orientation::FlipLeftRight:
      return {.left_right = true};
    case Orientation::FlipTopBottom:
      return {.top_bottom = true};
    case Orientation::Transpose:
      return {.transpose = true};
    case Orientation::AntiTranspose:
      return {.transpose = true, .left_right = true, .top_bottom = true};
  }
  throw wl::InputError("there is no such orientation");
}

void check_cell_list_fits(const Integer& cells) {
  check_result_fits(cells * sizeof(Cell), "the list of live cells", "ask for a smaller region");
}

/// Gives up as soon as a list of them is too large, since a region of a tree can hold more than could ever be read.
std::size_t count_listed_cells(const wl::CellSource& source, const wl::Rect& region) {
  std::size_t count = 0;
  std::size_t checked = 0;
  source.read(region, [&](std::span<const wl::Block> blocks) {
    wl::for_each_stack(blocks, [&count](wl::Stack stack) { count += wl::live_cells(stack).population(); });
    if (count > 2 * checked) check_cell_list_fits(checked = count);
  });
  check_cell_list_fits(count);
  return count;
}

/// `band` are whole stacks of one row of corners.
void list_band(std::span<const wl::Block> band, std::vector<Cell>& cells) {
  for (int y = 0; y < wl::kBlockSide; ++y) {
    wl::for_each_stack(band, [&](wl::Stack stack) {
      std::uint64_t live = 0;
      for (const wl::Block& block : stack) live |= block.rows[y];
      for (; live != 0; live &= live - 1) {
        const int x = std::countr_zero(live);
        cells.push_back({stack[0].corner.x + x, stack[0].corner.y + y, wl::state_at(stack, x, y)});
      }
    });
  }
}

}  // namespace

std::size_t array_size(const Box& region) {
  return with_public_errors([&] {
    const Integer bytes = area_of(region);
    check_result_fits(bytes, "an array of " + box_text(region), "ask for a smaller region, or for the live cells");
    return bytes.get_ui();
  });
}

Simulation Simulation::from_states(std::span<const std::uint8_t> states, std::int64_t width, std::int64_t height,
                                   const Options& options, ArrayOrder order) {
  return Loader().from_states(states, width, height, options, order);
}

Simulation Loader::from_states(std::span<const std::uint8_t> states, std::int64_t width, std::int64_t height,
                               const Options& options, ArrayOrder order) const {
  if (width < 1 || height < 1) {
    throw Error(Error::Kind::BadInput, fmt::format("an array of {}x{} cells has none", width, height));
  }
  // A soup of this size would have the same grid and place.
  return Simulation::State::open({.soup = wl::Size{width, height}}, *this, options, [&](wl::BoardPlan& plan) {
    const Box region = box_of(wl::Rect::centred(width, height));
    plan.pattern.cells =
        std::make_shared<wl::Cells>(cells_of_array(states, order, region, plan.pattern.rule, plan.pattern.grid));
    plan.pattern.notes = {};
    plan.soup = {};
  });
}

Box Simulation::extent() const {
  const wl::Grid& grid = state_->grid();
  if (grid.width != 0 && grid.height != 0) return box_of(grid.bounds());  // With no census.
  return state_->read([&grid](const wl::Backend& board) {
    const wl::BigRect extent = wl::formats::array_extent(grid, board.census().bounds);
    return Box{extent.x, extent.y, extent.width, extent.height};
  });
}

void Simulation::read_states(const Box& region, std::span<std::uint8_t> states) const {
  state_->read([&](const wl::Backend& board) {
    check_array_covers(region, states.size());
    wl::read_states(board, rect_of(region), states);
  });
}

void Simulation::write_states(const Box& region, std::span<const std::uint8_t> states, ArrayOrder order) {
  with_public_errors([&] {
    const wl::Cells cells = cells_of_array(states, order, region, state_->rule(), state_->grid());
    clear(region);
    if (cells.block_count() != 0) state_->timeline().load(cells);
  });
}

std::vector<Cell> Simulation::live_cells(const std::optional<Box>& region) const {
  return state_->read([&](const wl::Backend& board) {
    if (!region) check_cell_list_fits(board.census().population);
    const wl::Rect rect = rect_of(region ? *region : extent());
    std::vector<Cell> cells;
    if (rect.empty()) return cells;
    cells.reserve(count_listed_cells(board, rect));
    std::vector<wl::Block> band;
    board.read(rect, [&](std::span<const wl::Block> blocks) {
      for (const wl::Block& block : blocks) {
        if (!band.empty() && block.corner.y != band.front().corner.y) list_band(std::exchange(band, {}), cells);
        band.push_back(block);
      }
    });
    list_band(band, cells);
    return cells;
  });
}

void Simulation::set_cells(std::span<const Cell> cells) {
  with_public_errors([&] {
    for (const Cell& cell : cells) state_->check_cell({cell.x, cell.y}, cell.state);
    for (const Cell& cell : cells) state_->set({cell.x, cell.y}, cell.state);
    state_->timeline();
  });
}

void Simulation::clear(const Box& region) {
  with_public_errors([&] {
    if (const wl::Rect rect = rect_of(region); !rect.empty()) state_->timeline().clear(rect);
  });
}

void Simulation::place(const Simulation& pattern, const Placement& placement) {
  const std::optional<Box> from = pattern.census().bounding_box;
  if (!from) return;
  pattern.state_->read([&](const wl::Backend& source) {
    const wl::Reflections reflections = reflections_for(placement.orientation);
    Box to{placement.x, placement.y, from->width, from->height};
    if (reflections.transpose) std::swap(to.width, to.height);
    const wl::Rect target = rect_within(state_->grid(), to);
    if (source.shape().states > states()) check_state(state_->rule(), source.state_counts().rbegin()->first);
    if (const std::shared_ptr<const wl::Quadtree> tree = source.tree()) {
      check_result_fits(tree->block_estimate() * wl::Cells::kBytesPerBlock, "a copy of the pattern",
                        "open the large pattern, and place the small one on it");
    }
    const wl::Cells cells = wl::reflected_cells(source, rect_of(*from), reflections, {target.left, target.top});
    if (placement.replace) clear(to);
    state_->timeline().load(cells);
  });
}

}  // namespace warplife

#include "host/io/formats/pattern_builder.hpp"

#include <fmt/core.h>

#include "host/io/formats/clipping.hpp"
#include "host/io/formats/marks.hpp"
#include "host/model/pattern/quadtree.hpp"
#include "host/model/rules/text.hpp"

namespace wl::formats {
namespace {

/// Where Golly puts the top-left cell of an RLE file that gives no position.
Point placed_corner(const Grid& grid, const Size& size) {
  const auto fits = [](std::int64_t side, std::int64_t room) { return side > 0 && (room == 0 || side <= room); };
  const bool centred = grid.bounded() && fits(size.width, grid.width) && fits(size.height, grid.height);
  return centred ? Point{-(size.width / 2), -(size.height / 2)} : Point{-(grid.width / 2), -(grid.height / 2)};
}

/// Changes `shift` so that a picture keeps its margins along each side of the grid that it fills.
Point shift_as_drawn(const PictureFrame& frame, const Grid& grid, Point shift) {
  const Rect room = grid.bounds();
  const bool fills_width = grid.width != 0 && frame.width == grid.width;
  if (fills_width) shift.x = room.left;
  if (grid.height == 0) return shift;
  // Empty lines above and below are rows only if the picture needs them to fill the grid.
  if (frame.bottom - frame.top == grid.height) {
    shift.y = room.top - frame.top;
  } else if (frame.bottom <= grid.height && (fills_width ? frame.lines : frame.bottom) >= grid.height) {
    shift.y = room.top;
  }
  return shift;
}

/// How far MCell moves cells of this size from (0, 0): to the grid's corner, and then to its middle.
Point shift_on_board(const Grid& grid, const Size& size) {
  const auto margin = [](std::int64_t side, std::int64_t room) { return room == 0 ? 0 : (room + 1 - side) / 2; };
  Point shift{margin(size.width, grid.width), margin(size.height, grid.height)};
  if (shift.x <= 0 && shift.y <= 0) shift = {};
  return {shift.x - grid.width / 2, shift.y - grid.height / 2};
}

}  // namespace

void PatternBuilder::start_cells() {
  rule_.require_sound();
  buffer_.emplace(move_later_ ? Rect::everything() : grid().bounds(), budget());
}

Point PatternBuilder::start_placed_cells(const std::optional<Size>& size) {
  rule_.require_sound();
  Point corner;
  if (position_) {
    move_later_ = abs(position_->x) > kMaxCoordinate / 2 || abs(position_->y) > kMaxCoordinate / 2;
    if (!move_later_) corner = {position_->x.get_si(), position_->y.get_si()};
  } else if (size) {
    corner = placed_corner(grid(), *size);
  } else {
    move_later_ = options_.grid && grid().bounded();
  }
  start_cells();
  return corner;
}

Point PatternBuilder::start_picture() {
  if (position_) return start_placed_cells(std::nullopt);
  rule_.require_sound();
  move_later_ = grid().bounded();
  start_cells();
  return {};
}

Point PatternBuilder::start_array(const Size& size, bool centred) {
  rule_.settle();
  if (size.width == 0 || size.height == 0) {
    expect_no_cells();
  } else if (options_.array_grid && !rule_.asked_grid().bounded()) {
    rule_.set_grid(options_.array_grid(size));
    centred = true;
  }
  if (centred) set_position(-(size.width / 2), -(size.height / 2));
  set_frame({.width = size.width, .bottom = size.height, .lines = size.height});
  return start_picture();
}

void PatternBuilder::start_board_cells() {
  move_later_ = true;
  start_cells();
}

void PatternBuilder::set_tree(std::shared_ptr<const Quadtree> tree) {
  has_tree_ = true;
  has_live_cells_ = tree->root != 0;
  pattern_.cells = std::move(tree);
}

void PatternBuilder::move_into_place(Cells cells) {
  const std::optional<BigRect> box = move_later_ ? cells.census().bounds : std::nullopt;
  if (box && position_) {
    auto tree = std::make_shared<Quadtree>(Quadtree::centred(cells));
    tree->x += position_->x;
    tree->y += position_->y;
    pattern_.cells = std::move(tree);
    return;
  }
  if (box) {
    const Rect drawn = *box->narrow();
    const Point corner = placed_corner(grid(), {drawn.width(), drawn.height()});
    Point shift = options_.grid ? Point{corner.x - drawn.left, corner.y - drawn.top} : Point{};
    if (frame_) shift = shift_as_drawn(*frame_, grid(), shift);
    if (on_board_) shift = shift_on_board(grid(), {drawn.width(), drawn.height()});
    cells = cells.moved(shift.x, shift.y);
  }
  pattern_.cells = std::make_shared<Cells>(std::move(cells));
}

Pattern PatternBuilder::finish() {
  rule_.settle();
  pattern_.rule = rule_.rule();
  pattern_.grid = grid_for_rule(pattern_.rule, rule_.asked_grid(), options_.warn);
  pattern_.notes.had_marks = rule_.left_marks_out();
  std::optional<Cells> drawn = buffer_ ? std::optional(buffer_->finish()) : std::nullopt;
  if (drawn) has_live_cells_ = drawn->block_count() != 0 || buffer_->clipped() != 0;
  if (!has_live_cells_ && !may_be_empty_ && !reporter_.has_warned()) {
    reporter_.warn(drawn || has_tree_ ? "all of its cells are dead"
                                      : "no cells follow the header; the file may be cut short");
  }
  if (const std::string_view rule = rule_.is_set() || rule_.is_replaced() ? "" : mentioned_rule(pattern_.notes);
      !rule.empty()) {
    reporter_.warn(fmt::format(
        "a comment mentions {}, but the file sets no rule and runs as B3/S23; --rule changes that", text::quote(rule)));
  }
  if (drawn) move_into_place(std::move(*drawn));
  if (rule_.drew_boundary()) leave_marks_out(pattern_, FileRule::kDrawnBoundary);
  clip_to_grid(pattern_, options_, reporter_.source(), buffer_ ? buffer_->clipped() : BigInt());
  return std::move(pattern_);
}

void require_in_range(Point cell, std::int64_t line) {
  if (Rect::everything().contains(cell)) return;
  throw LimitError(
      fmt::format("line {} reaches more than 2^60 cells from the origin; only a macrocell file can", line));
}

}  // namespace wl::formats

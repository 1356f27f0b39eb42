// Session: what keys, buttons and the pointer do.
#include <fmt/format.h>

#include <cmath>

#include "host/services/session/readouts.hpp"
#include "host/services/session/session.hpp"

namespace wl {
namespace {

constexpr const char* kTooFarToEdit = "Cells past 2^60 from the origin cannot be edited";
constexpr const char* kNoStatesToChoose = "This rule has only two states";

}  // namespace

void Session::perform(Action action, bool repeat) {
  // A held key must not pile up jobs on a board that is slower than the keyboard.
  const bool waiting = runner_.has(JobRunner::Kind::Cancellable) || runner_.has(JobRunner::Kind::Required);
  const bool only_looks = binding_of(action).group == "View";
  if (repeat && (!binding_of(action).repeats || (waiting && !only_looks))) return;
  // What the user sees is not the board that the action would reach. Quitting need not wait for a file that is still
  // being read after Esc.
  const bool stopped_change = !runner_.has(JobRunner::Kind::Required);
  if (tabs_.changing() && action != Action::Escape && !(action == Action::Quit && stopped_change)) return;
  notices_.heed();
  // The cells that are being dragged were read when the drag began, and must still be there when it ends.
  const bool ghostly = action == Action::GhostLater || action == Action::GhostSooner;
  if (drag_ && drag_->moves_selection && !only_looks && !ghostly && action != Action::Escape) cancel_drag();
  const Speed speed = playback_.speed();
  const auto toggle = [this](bool& option, std::string_view name) {
    option = !option;
    notices_.info(fmt::format("{} {}", name, option ? "on" : "off"));
  };
  switch (action) {
    case Action::RunOrPause:
      if (editor_.floating()) return put_down(false);
      return playback_.running() ? playback_.pause() : playback_.run();
    case Action::NextGeneration:
      return playback_.running() ? playback_.pause() : playback_.step(1);
    case Action::NextStep:
      return playback_.running() ? playback_.pause() : playback_.step(speed.step());
    case Action::GenerationBack:
      return playback_.step(-1);
    case Action::StepBack:
      return playback_.step(-speed.step());
    case Action::Faster:
      return playback_.set_speed(speed.at_notch(speed.notch() + 1));
    case Action::Slower:
      return playback_.set_speed(speed.at_notch(speed.notch() - 1));
    case Action::StepSize:
      return show_dialog(Dialog::StepSize);
    case Action::Reset:
      return playback_.reset();
    case Action::GoTo:
      return show_dialog(Dialog::GoTo);
    case Action::Identify:
      return editor_.identify();
    case Action::Census:
      looks_.panels = true;
      return objects_.count();

    case Action::ZoomIn:
      return zoom(1);
    case Action::ZoomOut:
      return zoom(-1);
    case Action::PanLeft:
      return pan({1, 0});
    case Action::PanRight:
      return pan({-1, 0});
    case Action::PanUp:
      return pan({0, 1});
    case Action::PanDown:
      return pan({0, -1});
    case Action::Fit:
      return fit();
    case Action::Follow:
      toggle(following_, "Keep fitting");
      return following_ ? fit() : void();
    case Action::NextTheme:
      set_theme(looks_.theme == &themes().back() ? themes().front() : *std::next(looks_.theme));
      settings().theme = looks_.theme->name;
      return notices_.info(fmt::format("Theme: {}", looks_.theme->name));
    case Action::Trails:
      ++frame_request_.repaints;
      return toggle(looks_.trails, "Trails");
    case Action::GridLines:
      return toggle(looks_.grid_lines, "Grid lines");
    case Action::Activity:
      ++frame_request_.repaints;
      toggle(looks_.activity, "Activity");
      return looks_.activity && !playback_.running() ? notices_.info("Activity shows as the board runs") : void();
    case Action::Tiles:
      return toggle(looks_.tiles, "Awake tiles");
    case Action::Panels:
      looks_.panels = !looks_.panels;
      return looks_.panels ? void() : notices_.info("H brings the panels back");
    case Action::Fullscreen:
      return desktop_.set_fullscreen(!desktop_.fullscreen());

    case Action::MoveTool:
      return choose(Tool::Move);
    case Action::DrawTool:
      return choose(Tool::Draw);
    case Action::EraseTool:
      return choose(Tool::Erase);
    case Action::SelectTool:
      return choose(Tool::Select);
    case Action::PickTool:
      return has_states() ? choose(Tool::Pick) : notices_.info(kNoStatesToChoose);
    case Action::NextShape:
      return next_shape();
    case Action::NextState:
      return step_pen(1);
    case Action::PreviousState:
      return step_pen(-1);
    case Action::SelectAll:
      return editor_.select_all();
    case Action::Cut:
      return editor_.cut();
    case Action::Copy:
      return editor_.copy();
    case Action::CopyWithMargins:
      return editor_.copy_with_margins();
    case Action::Paste:
      if (editor_.copying()) return after_jobs([this] { perform(Action::Paste); });
      return editor_.lift(desktop_.clipboard(), "the clipboard");
    case Action::Undo:
      playback_.undo();
      return editor_.restore_selection();
    case Action::Redo:
      playback_.redo();
      return editor_.restore_selection();

    case Action::Clear:
      return editor_.clear();
    case Action::ClearOutside:
      return editor_.clear_outside();
    case Action::Shrink:
      return editor_.shrink();
    case Action::Fill:
      return editor_.fill(soup_recipe(++fill_seed_, fill_density));
    case Action::Clockwise:
      return editor_.turn(Turn::Clockwise);
    case Action::Anticlockwise:
      return editor_.turn(Turn::Anticlockwise);
    case Action::FlipLeftRight:
      return editor_.turn(Turn::FlipLeftRight);
    case Action::FlipTopBottom:
      return editor_.turn(Turn::FlipTopBottom);
    case Action::NudgeLeft:
      return editor_.nudge({-1, 0});
    case Action::NudgeRight:
      return editor_.nudge({1, 0});
    case Action::NudgeUp:
      return editor_.nudge({0, -1});
    case Action::NudgeDown:
      return editor_.nudge({0, 1});
    case Action::NextPhase:
    case Action::PreviousPhase:
      return editor_.step(action == Action::NextPhase, pointed_cell().value_or(Point{}));
    case Action::NextPasteMode:
      return next_paste_mode();
    case Action::GhostLater:
      return move_ghost(1);
    case Action::GhostSooner:
      return move_ghost(-1);
    case Action::GhostLead:
      return show_dialog(Dialog::GhostLead);

    case Action::NewTab:
      return new_tab();
    case Action::OpenInTab:
      show_dialog(Dialog::Open);
      opens_in_tab_ = true;
      return;
    case Action::CloseTab:
      return close_tab(tabs_.front());
    case Action::NextTab:
      return tabs_.show(tabs_.neighbour(1));
    case Action::PreviousTab:
      return tabs_.show(tabs_.neighbour(-1));
    case Action::ListTabs:
      return show_dialog(Dialog::Tabs);
    case Action::Parts:
      parts_.refresh();
      return show_dialog(Dialog::Parts);
    case Action::SavePart:
      return ask_for_part_name();
    case Action::EditNotes:
      return show_dialog(Dialog::Notes);
    case Action::New:
      return show_dialog(Dialog::New);
    case Action::Open:
      return show_dialog(Dialog::Open);
    case Action::NextFile:
      return open_sibling(true);
    case Action::PreviousFile:
      return open_sibling(false);
    case Action::Library:
      return show_dialog(Dialog::Library);
    case Action::Save:
      // The first save always asks, so that a file that was opened is not replaced by a later generation unawares.
      return document().saved_path.empty() ? show_dialog(Dialog::Save) : save(document().saved_path);
    case Action::SaveAs:
      return show_dialog(Dialog::Save);
    case Action::ChangeRule:
      return show_dialog(Dialog::Rule);
    case Action::About:
      return show_dialog(Dialog::About);
    case Action::Screenshot:
      wants_screenshot_ = true;
      return;
    case Action::Help:
      return dialog_ == Dialog::Help ? close_dialog() : show_dialog(Dialog::Help);
    case Action::Escape:
      return escape();
    case Action::Quit:
      return quit({});
  }
}

void Session::escape() {
  if (dialog_ != Dialog::None) return close_dialog();
  if (drag_ && (drag_->moves_selection || editor_.sketch())) return cancel_drag();
  if (editor_.floating()) return editor_.drop_floating();
  if (slow_job() != nullptr || runner_.has(JobRunner::Kind::Cancellable)) return stop_job();
  if (notices_.dismiss_all()) return;
  if (editor_.selection()) return editor_.select({});
  if (objects_.is_open()) return objects_.close();
  if (desktop_.fullscreen()) return desktop_.set_fullscreen(false);
  playback_.pause();
}

void Session::choose(Tool tool) {
  tool_ = tool;
  editor_.drop_floating();
}

void Session::draw_with(State state) {
  editor_.set_pen(state);
  choose(Tool::Draw);
}

void Session::next_shape() {
  const bool drew = tool_ == Tool::Draw || tool_ == Tool::Erase;
  if (!drew) choose(Tool::Draw);
  editor_.set_shape(kPenShapes[(static_cast<std::size_t>(editor_.shape()) + 1) % kPenShapes.size()]);
  if (!looks_.panels || editor_.selection()) notices_.info(fmt::format("Shape: {}", name_of(editor_.shape())));
}

void Session::next_paste_mode() {
  editor_.set_paste_mode(kPasteModes[(static_cast<std::size_t>(editor_.paste_mode()) + 1) % kPasteModes.size()]);
  if (!looks_.panels || !editor_.floating()) notices_.info(fmt::format("Paste by {}", name_of(editor_.paste_mode())));
}

void Session::move_ghost(int notches) {
  ghost_.set_lead(notches > 0 ? ghost_.longer_lead() : ghost_.shorter_lead());
  if (looks_.panels && editor_.floating()) return;
  notices_.info(ghost_.lead() == 0 ? "No ghost" : fmt::format("Ghost: generation +{}", with_separators(ghost_.lead())));
}

void Session::step_pen(int by) {
  if (!has_states()) return notices_.info(kNoStatesToChoose);
  draw_with(static_cast<State>(floor_mod(editor_.pen() + by, frame_->rule.shape().states)));
  if (!looks_.panels) notices_.info("State " + state_text(frame_->rule, editor_.pen()));
}

void Session::take_camera() {
  following_ = false;
  opened_.reset();
}

void Session::fit() {
  opened_.reset();
  if (frame_) navigator_.fly(fitted(subject_of(frame_->census, frame_->grid)));
}

void Session::visit_object(const std::string& apgcode) {
  if (playback_.running()) playback_.pause();
  objects_.visit(apgcode);
}

void Session::show_object(const Rect& box) {
  constexpr int kSurroundings = 16;
  take_camera();
  navigator_.fly(fitted(BigRect::from(box.grown(kSurroundings))));
}

void Session::zoom(double octaves) {
  take_camera();
  navigator_.zoom(octaves, pointer_.value_or(layout_.room.middle()));
}

void Session::pan(Pixel direction) {
  constexpr double kShareOfScreen = 0.1;
  take_camera();
  navigator_.slide(direction * std::round(std::min(layout_.size.x, layout_.size.y) * kShareOfScreen));
}

void Session::wheel(double notches) {
  notices_.heed();
  zoom(notches / 2);
}

void Session::look_at(const Spot& spot, bool at_once) {
  take_camera();
  navigator_.centre_on(spot, at_once);
}

std::optional<Point> Session::pointed_cell() const {
  const BigPoint cell = camera().cell_at(pointer_.value_or(layout_.room.middle()));
  const std::optional<Rect> near = BigRect{cell.x, cell.y, 1, 1}.narrow();
  return near ? std::optional(Point{near->left, near->top}) : std::nullopt;
}

void Session::point(std::optional<Pixel> pixel, double time) {
  const bool moved = pixel != pointer_;
  pointer_ = pixel;
  if (!drag_ || !pixel || !moved) return;
  drag_->moved = true;
  if (drag_->tool == Tool::Move) {
    take_camera();
    return navigator_.drag(*pixel, time);
  }
  const std::optional<Point> cell = pointed_cell();
  if (!cell) return;
  if (drag_->moves_selection) {
    return editor_.drag_selection({cell->x - drag_->anchor.x, cell->y - drag_->anchor.y}, frame_->grid.bounds());
  }
  if (drag_->tool != Tool::Select) return camera().zoom() >= 0 ? editor_.extend_stroke(*cell) : void();
  const Rect region = Rect::at(drag_->anchor, 1, 1).joined(Rect::at(*cell, 1, 1));
  editor_.select(frame_ ? region.clipped(frame_->grid.bounds()) : region);
}

void Session::press(Button button, bool shift, double time) {
  notices_.heed();
  if (!pointer_ || drag_ || tabs_.changing()) return;
  if (button == Button::Left && editor_.floating()) return put_down(shift);
  const bool grabs = button == Button::Left && !shift && points_at_selection();
  const Tool tool = button != Button::Left ? Tool::Move : shift || grabs ? Tool::Select : tool_;
  if (tool == Tool::Move) {
    drag_ = Drag{button, tool};
    return navigator_.grab(*pointer_, time);
  }
  const std::optional<Point> cell = pointed_cell();
  if (!cell) return notices_.info(kTooFarToEdit);
  if (tool != Tool::Select && camera().zoom() < 0) return notices_.info("Zoom in to 1:1 or closer to draw");
  if (tool == Tool::Pick) {
    editor_.pick(*cell);
    return choose(Tool::Draw);
  }
  take_camera();
  navigator_.hold(*pointer_);
  drag_ = Drag{.button = button, .tool = tool, .anchor = *cell, .moves_selection = grabs};
  if (grabs) return;
  if (tool == Tool::Select) return editor_.select({});
  editor_.begin_stroke(*cell, tool == Tool::Erase);
}

void Session::release(Button button, double time) {
  if (!drag_ || drag_->button != button) return;
  if (drag_->tool == Tool::Move) {
    navigator_.release(time);
    if (button == Button::Left && !drag_->moved) editor_.select({});
  } else if (drag_->moves_selection) {
    drag_->moved ? editor_.drop_selection() : editor_.select({});
  } else if (drawing()) {
    editor_.end_stroke();
  }
  drag_.reset();
}

void Session::cancel_drag() {
  editor_.cancel_drag();
  drag_.reset();
}

bool Session::drawing() const {
  return drag_ && (drag_->tool == Tool::Draw || drag_->tool == Tool::Erase || drag_->moves_selection);
}

bool Session::points_at_selection() const {
  if (drag_) return drag_->moves_selection;
  const std::optional<Rect>& selection = editor_.selection();
  if (!selection || !pointer_ || !frame_ || editor_.floating() || editor_.dragged()) return false;
  if (tool_ != Tool::Move && tool_ != Tool::Select) return false;
  // A selection that fills the window would leave nowhere to pan from, or to begin another.
  const PixelBox box = camera().box_of(BigRect::from(*selection));
  const PixelBox& room = layout_.room;
  if (box.min.x <= room.min.x && box.min.y <= room.min.y && box.max.x >= room.max.x && box.max.y >= room.max.y) {
    return false;
  }
  const std::optional<Point> cell = pointed_cell();
  return cell && selection->contains(*cell);
}

std::optional<PlacedFloating> Session::placed_floating() const {
  if (!editor_.floating()) return editor_.dragged();
  const std::optional<Point> cell = pointed_cell();
  if (!cell || !frame_) return std::nullopt;
  return editor_.floating_at(*cell, frame_->grid.bounds());
}

void Session::put_down(bool keep) {
  const std::optional<Point> cell = pointed_cell();
  if (!cell) return notices_.info(kTooFarToEdit);
  editor_.put_down(*cell);
  if (!keep) editor_.drop_floating();
}

}  // namespace wl

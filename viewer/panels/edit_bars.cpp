#include "viewer/panels/edit_bars.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/services/session/readouts.hpp"
#include "viewer/panels/button_bar.hpp"

namespace wl {
namespace {

BarItem action_item(const Ui& ui, std::string text, Action action, int rank, bool begins_group = false) {
  const Binding& binding = binding_of(action);
  return {.text = std::move(text),
          .meaning = std::string(binding.label),
          .key = std::string(binding.first_key()),
          .press = [&session = ui.session, action] { session.perform(action); },
          .rank = rank,
          .begins_group = begins_group};
}

/// Its width changes in large steps only.
BarItem caption_item(const Ui& ui, std::string text, std::string meaning, int rank) {
  const float stride = ui.style.px(24);
  const float width = std::ceil((ImGui::CalcTextSize(text.c_str()).x + ui.style.px(16)) / stride) * stride;
  return {.text = std::move(text), .meaning = std::move(meaning), .rank = rank, .least_width = width};
}

std::string box_size_text(const Rect& box) {
  constexpr int kMostDigits = 9;
  return fmt::format("{} \u00d7 {}", count_text(box.width(), kMostDigits), count_text(box.height(), kMostDigits));
}

void add_phases_and_turns(const Ui& ui, std::vector<BarItem>& items) {
  items.insert(items.end(), {action_item(ui, icon::kEarlier, Action::PreviousPhase, 2, true),
                             action_item(ui, icon::kLater, Action::NextPhase, 2),
                             action_item(ui, icon::kAnticlockwise, Action::Anticlockwise, 5, true),
                             action_item(ui, icon::kClockwise, Action::Clockwise, 5),
                             action_item(ui, icon::kLeftRight, Action::FlipLeftRight, 6),
                             action_item(ui, icon::kTopBottom, Action::FlipTopBottom, 6)});
}

BarItem closing_item(const Ui& ui, const char* meaning, std::function<void()> press) {
  BarItem item = action_item(ui, icon::kClose, Action::Escape, 4, true);
  item.meaning = meaning;
  item.press = std::move(press);
  return item;
}

BarItem selection_caption(const Ui& ui, const Rect& selection) {
  std::string text = box_size_text(selection);
  if (const std::optional<PlacedFloating> dragged = ui.session.editor().dragged()) {
    const Rect& from = dragged->cells->vacated;
    text += fmt::format("  \u00b7  {:+}, {:+}", dragged->place.left - from.left, dragged->place.top - from.top);
  } else if (const std::optional<BigInt>& population = ui.session.selection_count().population()) {
    text += fmt::format("  \u00b7  {} {}", count_text(*population, 12), *population == 1 ? "cell" : "cells");
  }
  return caption_item(ui, std::move(text), "The selection's size and population. Drag it to move its cells.", 0);
}

std::vector<BarItem> selection_items(const Ui& ui, const Rect& selection) {
  std::vector<BarItem> items{selection_caption(ui, selection),
                             action_item(ui, icon::kCut, Action::Cut, 3, true),
                             action_item(ui, icon::kCopy, Action::Copy, 3),
                             action_item(ui, "", Action::CopyWithMargins, BarItem::kMenuOnly),
                             action_item(ui, icon::kTrash, Action::Clear, 3),
                             action_item(ui, "", Action::ClearOutside, BarItem::kMenuOnly),
                             action_item(ui, "", Action::Fill, BarItem::kMenuOnly),
                             action_item(ui, icon::kParts, Action::SavePart, 9),
                             action_item(ui, icon::kShrink, Action::Shrink, 8),
                             action_item(ui, icon::kIdentify, Action::Identify, 7)};
  add_phases_and_turns(ui, items);
  items.push_back(closing_item(ui, "Select nothing", [&editor = ui.session.editor()] { editor.select({}); }));
  return items;
}

void add_ghost_items(const Ui& ui, std::vector<BarItem>& items) {
  const Ghost& ghost = ui.session.ghost();
  const GhostPicture* picture =
      ghost.picture() && ghost.picture()->lead == ghost.lead() ? ghost.picture().get() : nullptr;
  const int shown = picture != nullptr ? picture->generations : ghost.lead();
  BarItem lead = action_item(ui, shown == 0 ? "No ghost" : "Ghost +" + with_separators(shown), Action::GhostLead, 1);
  lead.meaning = "Set how many generations on the ghost is";
  lead.least_width = ui.style.px(112);
  if (picture != nullptr && !picture->problem.empty()) {
    lead.meaning = "There is no ghost: " + picture->problem;
  } else if (shown != ghost.lead()) {
    lead.meaning = fmt::format("{} generations would take too long here", with_separators(ghost.lead()));
  }
  items.insert(items.end(), {action_item(ui, icon::kMinus, Action::GhostSooner, 3, true), std::move(lead),
                             action_item(ui, icon::kPlus, Action::GhostLater, 3)});
}

std::vector<BarItem> paste_items(const Ui& ui) {
  constexpr std::array<const char*, kPasteModes.size()> kMeanings{
      "OR: add the live cells", "XOR: flip the cells under them", "AND: keep only the cells in both",
      "Copy: replace the whole box"};
  Editor& editor = ui.session.editor();
  std::vector<BarItem> items{caption_item(ui, "Click to place", "With Shift, the paste stays for another click.", 9)};
  for (const PasteMode mode : kPasteModes) {
    const bool chosen = mode == editor.paste_mode();
    BarItem item = action_item(ui, std::string(name_of(mode)), Action::NextPasteMode, chosen ? 0 : 8);
    item.meaning = kMeanings[static_cast<std::size_t>(mode)];
    item.emphasis = chosen ? Emphasis::On : Emphasis::Plain;
    if (!chosen) item.press = [&editor, mode] { editor.set_paste_mode(mode); };
    items.push_back(std::move(item));
  }
  add_phases_and_turns(ui, items);
  add_ghost_items(ui, items);
  items.push_back(closing_item(ui, "Cancel the paste", [&editor] { editor.drop_floating(); }));
  return items;
}

std::vector<BarItem> pen_items(const Ui& ui) {
  Editor& editor = ui.session.editor();
  if (const std::optional<Sketch>& sketch = editor.sketch())
    return {caption_item(ui, box_size_text(sketch->box()), "", 0)};
  std::vector<BarItem> items;
  for (const PenShape shape : kPenShapes) {
    const bool chosen = shape == editor.shape();
    BarItem item = action_item(ui, std::string(name_of(shape)), Action::NextShape, chosen ? 0 : 1);
    item.meaning = shape == PenShape::FilledRectangle ? "Filled rectangle" : item.text;
    item.emphasis = chosen ? Emphasis::On : Emphasis::Plain;
    item.press = [&editor, shape] { editor.set_shape(shape); };
    items.push_back(std::move(item));
  }
  return items;
}

}  // namespace

bool has_edit_bar(Session& session) {
  const Editor& editor = session.editor();
  return editor.floating() || editor.selection() || session.tool() == Tool::Draw || session.tool() == Tool::Erase;
}

bool draw_edit_bar(const Ui& ui, bool close_menu) {
  if (!has_edit_bar(ui.session)) return false;
  const Editor& editor = ui.session.editor();
  if (editor.floating()) return draw_button_bar(ui, paste_items(ui), close_menu);
  const std::optional<Rect>& selection = editor.selection();
  return draw_button_bar(ui, selection && !editor.sketch() ? selection_items(ui, *selection) : pen_items(ui),
                         close_menu);
}

}  // namespace wl

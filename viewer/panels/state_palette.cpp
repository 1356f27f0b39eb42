#include "viewer/panels/state_palette.hpp"

#include <algorithm>
#include <cmath>

#include "host/services/session/readouts.hpp"
#include "viewer/panels/minimap.hpp"

namespace wl {
namespace {

/// Up to this many states that have names are listed with them. Others are swatches, named when pointed at.
constexpr int kMostListedStates = 10;

void draw_swatch(const Ui& ui, State state, ImVec2 from, ImVec2 to) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float rounding = std::min(ui.style.px(4), (to.x - from.x) / 5);
  list.AddRectFilled(from, to, colour_of(ui.colours.of_state(state)), rounding);
  if (state == 0) list.AddRect(from, to, ui.style.line, rounding);
}

void draw_listed_state(const Ui& ui, State state, ImVec2 corner, ImVec2 size, bool chosen) {
  const Style& style = ui.style;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (chosen) list.AddRectFilled(corner, corner + size, colour_of(style.theme->accent, 0.14F), style.px(5));
  if (ImGui::IsItemHovered()) list.AddRectFilled(corner, corner + size, style.hover, style.px(5));
  draw_swatch(ui, state, corner + style.px(5, 5), corner + ImVec2(size.y, size.y) - style.px(5, 5));
  const std::string name = state_text(ui.session.frame()->rule, state);
  const std::string shown = elided(name, size.x - size.y - style.px(8));
  list.AddText(corner + ImVec2(size.y + style.px(4), std::round((size.y - ImGui::GetFontSize()) / 2)),
               chosen ? style.text : style.faint, shown.c_str());
  if (shown != name) tooltip(ui, name);
}

void draw_gridded_state(const Ui& ui, State state, ImVec2 corner, ImVec2 size, bool chosen) {
  const Style& style = ui.style;
  const ImVec2 gap = size.x < style.px(16) ? style.px(1, 1) : style.px(3, 3);
  draw_swatch(ui, state, corner + gap, corner + size - gap);
  if (chosen || ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRect(corner, corner + size, chosen ? style.text : style.faint, gap.x * 2, 0,
                                        style.px(1));
  }
  if (ImGui::IsItemHovered()) tooltip(ui, state_text(ui.session.frame()->rule, state));
}

}  // namespace

void StatePalette::draw(const Ui& ui) {
  const Style& style = ui.style;
  const Rule& rule = ui.session.frame()->rule;
  const int states = rule.shape().states;
  if (states == 2) return;
  const State pen = ui.session.editor().pen();
  const auto width = static_cast<float>(minimap_size(style).x);
  const bool listed = states <= kMostListedStates && !rule.look().state_names.empty();
  const int columns = listed ? 1 : states <= 48 ? 8 : 16;
  const int rows = (states + columns - 1) / columns;
  const float side = width / static_cast<float>(columns);
  const ImVec2 size{std::floor(side), listed ? style.px(24) : std::floor(side)};

  // It ends above the panels below it, and scrolls if it must.
  const float top =
      ui.margin() + (ui.cramped() ? style.px(110) : static_cast<float>(minimap_size(style).y) + style.px(20));
  const float room =
      ui.screen().y - ui.status_height() - top - style.px(listed ? 204 : 228) + (ui.cramped() ? style.px(50) : 0);
  const Card card("states", {ui.screen().x - ui.margin(), top}, {1, 0}, style.px(6, 6), {}, kHudFlags);
  ImGui::PushFont(style.small);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2());
  if (!listed) {
    ImGui::SetCursorPos(style.px(10, 9));
    label(elided("State " + state_text(rule, pen), width - style.px(8)), style.text);
    ImGui::SetCursorPos(style.px(6, 30));
  }
  ImGui::BeginChild("swatches", {width, std::min(size.y * static_cast<float>(rows), std::max(room, 2.5F * size.y))},
                    false, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoBackground);
  for (int number = 0; number < states; ++number) {
    const auto state = static_cast<State>(number);
    if (number % columns != 0) ImGui::SameLine(std::round(side * static_cast<float>(number % columns)));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(number);
    if (ImGui::InvisibleButton("state", size)) ui.session.draw_with(state);
    ImGui::PopID();
    if (state == pen && std::exchange(shown_pen_, pen) != pen && !ImGui::IsItemHovered()) ImGui::SetScrollHereY();
    if (ImGui::IsItemVisible())
      (listed ? draw_listed_state : draw_gridded_state)(ui, state, corner, size, state == pen);
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

}  // namespace wl

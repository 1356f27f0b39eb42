#include "viewer/panels/hud.hpp"

#include <algorithm>
#include <cmath>

#include "host/services/session/readouts.hpp"
#include "viewer/panels/status_line.hpp"
#include "viewer/panels/tab_strip.hpp"

namespace wl {
namespace {

Emphasis on_if(bool on) { return on ? Emphasis::On : Emphasis::Plain; }
Emphasis enabled_if(bool enabled) { return enabled ? Emphasis::Plain : Emphasis::Disabled; }

void menu_items(const Ui& ui, std::initializer_list<std::pair<Action, bool>> items) {
  for (const auto& [action, ticked] : items) {
    const Binding& binding = binding_of(action);
    if (ImGui::MenuItem(std::string(binding.label).c_str(), std::string(binding.first_key()).c_str(), ticked)) {
      ui.session.perform(action);
    }
  }
}

bool draw_menu(const Ui& ui, bool close) {
  if (icon_button(ui, "menu", icon::kMenu)) ImGui::OpenPopup("menu");
  ImGui::SetNextWindowPos(ImGui::GetItemRectMin() + ui.style.px(0, 38));
  ImGui::SetNextWindowSizeConstraints({0, 0}, ui.screen() - ImGui::GetItemRectMin() - ui.style.px(0, 42));
  if (!ImGui::BeginPopup("menu", ImGuiWindowFlags_NoMove)) return false;
  const Looks& looks = ui.session.looks();
  using enum Action;
  menu_items(ui, {{New, {}},
                  {NewTab, {}},
                  {Open, {}},
                  {OpenInTab, {}},
                  {Library, {}},
                  {Parts, {}},
                  {Save, {}},
                  {SaveAs, {}},
                  {Screenshot, {}}});
  ImGui::Separator();
  menu_items(ui, {{ChangeRule, {}}, {GoTo, {}}, {Identify, {}}, {Census, {}}, {About, {}}, {Paste, {}}});
  ImGui::Separator();
  menu_items(ui, {{NextTheme, {}},
                  {Trails, looks.trails},
                  {GridLines, looks.grid_lines},
                  {Activity, looks.activity},
                  {Tiles, looks.tiles},
                  {Panels, {}},
                  {Fullscreen, ui.session.desktop().fullscreen()}});
  ImGui::Separator();
  menu_items(ui, {{Help, {}}, {Quit, {}}});
  if (close) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return true;
}

void draw_counter(const Ui& ui, const char* name, const BigInt& value, Action action) {
  const Style& style = ui.style;
  ImGui::BeginGroup();
  label(name, style.faint, style.small);
  if (link(ui, name, count_text(value), style.text, style.large)) ui.session.perform(action);
  tooltip(ui, count_text(value, 400));
  ImGui::EndGroup();
}

HudState draw_heading(const Ui& ui, bool close_menu) {
  const Style& style = ui.style;
  const Frame& frame = *ui.session.frame();
  const DocumentState& document = ui.session.document();
  const Card card("heading", {ui.margin(), ui.margin()}, {0, 0}, style.px(6, 6), {}, kHudFlags);
  const bool menu_open = draw_menu(ui, close_menu);
  ImGui::SameLine(0, style.px(4));
  ImGui::SetCursorPosY(style.px(14));
  if (link(ui, "name",
           elided(document.name, style.px(ui.session.tabs().all().size() > 1 ? 170 : 220)) +
               (document.modified ? " \u2022" : ""),
           style.text)) {
    ui.session.perform(Action::About);
  }
  tooltip(ui, document.modified ? "Has unsaved edits" : binding_of(Action::About).label);
  draw_tab_count(ui);
  ImGui::SameLine(0, 0);
  ImGui::Dummy(style.px(10, 1));

  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, style.px(0, 1));
  ImGui::SetCursorPos(style.px(16, 46));
  draw_counter(ui, "Generation", frame.generation, Action::GoTo);
  // The second column moves only in large steps, so that it does not jitter as the first one's numbers change.
  const float stride = style.px(40);
  ImGui::SameLine(std::max(style.px(130), std::ceil((ImGui::GetItemRectSize().x + style.px(36)) / stride) * stride));
  draw_counter(ui, "Population", frame.census.population, Action::Identify);
  ImGui::SameLine(0, 0);
  ImGui::Dummy(style.px(10, 47));
  ImGui::Dummy(style.px(250, 0));
  ImGui::PopStyleVar();
  return {menu_open, ui.margin() + ImGui::GetWindowWidth()};
}

void draw_tools(const Ui& ui) {
  const Style& style = ui.style;
  const Session& session = ui.session;
  const Card card("tools", {ui.margin(), ui.margin() + style.px(110)}, {0, 0}, style.px(6, 6), {}, kHudFlags);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, style.px(2, 3));
  action_button(ui, icon::kMove, Action::MoveTool, on_if(session.tool() == Tool::Move));
  action_button(ui, icon::kDraw, Action::DrawTool, on_if(session.tool() == Tool::Draw));
  action_button(ui, icon::kErase, Action::EraseTool, on_if(session.tool() == Tool::Erase));
  action_button(ui, icon::kSelect, Action::SelectTool, on_if(session.tool() == Tool::Select));
  if (session.frame()->rule.shape().states > 2) {
    action_button(ui, icon::kPick, Action::PickTool, on_if(session.tool() == Tool::Pick));
  }
  if (ui.cramped()) return ImGui::PopStyleVar();
  ImGui::Separator();
  const bool ran = session.frame()->generation > session.frame()->span.first;
  action_button(ui, icon::kUndo, Action::Undo, enabled_if(session.document().can_undo || ran));
  action_button(ui, icon::kRedo, Action::Redo, enabled_if(session.document().can_redo));
  ImGui::Separator();
  action_button(ui, icon::kBook, Action::Library);
  action_button(ui, icon::kParts, Action::Parts);
  ImGui::PopStyleVar();
}

void draw_zoom_buttons(const Ui& ui) {
  const Style& style = ui.style;
  const Card card("zoom", ui.screen() - ImVec2(ui.margin(), ui.margin() + ui.status_height()), {1, 1}, style.px(6, 6),
                  {}, kHudFlags);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, style.px(2, 3));
  action_button(ui, icon::kFollow, Action::Follow, on_if(ui.session.following()));
  action_button(ui, icon::kFit, Action::Fit);
  if (ui.cramped()) return ImGui::PopStyleVar();
  ImGui::Separator();
  action_button(ui, icon::kPlus, Action::ZoomIn);
  action_button(ui, icon::kMinus, Action::ZoomOut);
  ImGui::PopStyleVar();
}

}  // namespace

HudState draw_hud(const Ui& ui, bool close_menu) {
  draw_status_line(ui);
  draw_tools(ui);
  draw_zoom_buttons(ui);
  return draw_heading(ui, close_menu);
}

PixelBox room_between_panels(const Style& style, glm::ivec2 screen) {
  return {to_pixel(style.px(64, 64)), Pixel(screen) - to_pixel(style.px(64, 164))};
}

}  // namespace wl

#include "viewer/panels/hud.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engines/table.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/session/readouts.hpp"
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
  ImGui::Separator();
  action_button(ui, icon::kPlus, Action::ZoomIn);
  action_button(ui, icon::kMinus, Action::ZoomOut);
  ImGui::PopStyleVar();
}

std::string shares_text(const std::vector<BackendShare>& shares) {
  std::string text;
  for (const BackendShare& share : shares) {
    text += fmt::format("\n{}: {} generations in {:.2f} s", engine_info(share.kind).label,
                        count_text(share.generations), share.seconds);
  }
  return text;
}

void draw_status_line(const Ui& ui) {
  const Style& style = ui.style;
  const Session& session = ui.session;
  const Frame& frame = *session.frame();
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  const Card card("status", {-1, ui.screen().y + 1}, {0, 1}, style.px(14, 6),
                  {ui.screen().x + 2, ui.status_height() + 1}, kHudFlags);
  ImGui::PopStyleVar();
  const auto fact = [&](std::string_view name, const std::string& value) {
    ImGui::SameLine(0, style.px(22));
    label(name, style.faint);
    ImGui::SameLine(0, style.px(6));
    label(value, style.text);
  };
  ImGui::PushFont(style.small);
  label("Rule", style.faint);
  ImGui::SameLine(0, style.px(6));
  if (link(ui, "rule", elided(rule_string(frame.rule, frame.grid), style.px(200)), style.text)) {
    ui.session.perform(Action::ChangeRule);
  }
  fact("Scale", scale_text(session.camera().zoom()));
  fact("Gen/s", session.rate() > 0 ? rate_text(session.rate()) : "0");
  if (session.pointer()) {
    const BigPoint cell = session.camera().cell_at(*session.pointer());
    fact("x", count_text(cell.x, 24));
    ImGui::SameLine(0, style.px(10));
    label("y", style.faint);
    ImGui::SameLine(0, style.px(6));
    label(count_text(cell.y, 24), style.text);
    if (const std::optional<State> state = session.pointed_state()) {
      fact("State", elided(state_text(frame.rule, *state), style.px(180)));
    }
  }
  const float help_at = ui.screen().x - style.px(92);
  const float room = help_at - ImGui::GetItemRectMax().x - style.px(44);
  const std::string engine = fmt::format("{}  \u00b7  {}", engine_info(frame.backend).label, frame.route);
  if (room > style.px(40)) {
    const std::string shown = elided(engine, room);
    ImGui::SameLine(help_at - style.px(22) - ImGui::CalcTextSize(shown.c_str()).x);
    label(shown, style.faint);
    if (ImGui::IsItemHovered()) tooltip(ui, engine + shares_text(frame.shares));
  }
  ImGui::SameLine(help_at);
  if (link(ui, "help", "Press ? for help", style.faint)) ui.session.perform(Action::Help);
  ImGui::PopFont();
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

#include "viewer/panels/button_bar.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "viewer/panels/hud.hpp"

namespace wl {
namespace {

constexpr float kBarButton = 34;
constexpr float kBarPadding = 5;
constexpr float kBarGroupGap = 9;

/// The left and right of the widest stretch between `top` and `bottom` that no other panel covers.
std::pair<float, float> free_stretch(const Ui& ui, float top, float bottom) {
  std::vector<std::pair<float, float>> taken{{ui.screen().x, ui.screen().x}};
  for (const ImGuiWindow* panel : ImGui::GetCurrentContext()->Windows) {
    const bool other = panel->Active && (panel->Flags & kHudFlags) == kHudFlags && panel->ParentWindow == nullptr;
    if (other && panel->Pos.y < bottom && panel->Pos.y + panel->Size.y > top) {
      taken.emplace_back(panel->Pos.x, panel->Pos.x + panel->Size.x);
    }
  }
  std::ranges::sort(taken);
  std::pair<float, float> widest;
  float from = 0;
  for (const auto& [left, right] : taken) {
    if (left - from > widest.second - widest.first) widest = {from, left};
    from = std::max(from, right);
  }
  return {widest.first + ui.style.px(6), widest.second - ui.style.px(6)};
}

float item_width(const Style& style, const BarItem& item) {
  return std::max(
      {style.px(kBarButton), item.least_width, std::ceil(ImGui::CalcTextSize(item.text.c_str()).x) + style.px(16)});
}

float bar_width(const Style& style, const std::vector<BarItem>& items, int ranks) {
  float width = 2 * style.px(kBarPadding);
  bool has_menu = false;
  for (const BarItem& item : items) {
    if (item.rank < ranks) width += item_width(style, item) + (item.begins_group ? style.px(kBarGroupGap) : 0);
    has_menu = has_menu || (item.rank >= ranks && item.press);
  }
  return width + (has_menu ? style.px(kBarButton) : 0);
}

void draw_bar_item(const Ui& ui, const BarItem& item) {
  const Style& style = ui.style;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (item.begins_group) {
    const ImVec2 at = ImGui::GetCursorScreenPos() + style.px(4, 8);
    list.AddRectFilled(at, at + style.px(1, kBarButton - 16), style.line);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + style.px(kBarGroupGap));
  }
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{item_width(style, item), style.px(kBarButton)};
  const bool on = item.emphasis == Emphasis::On;
  const bool live = item.press && item.emphasis != Emphasis::Disabled;
  if (ImGui::InvisibleButton("item", size) && live) item.press();
  if (on) list.AddRectFilled(corner, corner + size, colour_of(style.theme->accent, 0.18F), style.px(7));
  if (live && ImGui::IsItemHovered()) list.AddRectFilled(corner, corner + size, style.hover, style.px(7));
  const ImVec2 at = corner + (size - ImGui::CalcTextSize(item.text.c_str())) * 0.5F;
  list.AddText({std::round(at.x), std::round(at.y)},
               on     ? style.accent
               : live ? style.text
                      : style.faint,
               item.text.c_str());
  if (!item.meaning.empty()) tooltip(ui, item.meaning, item.key);
  ImGui::SameLine(0, 0);
}

bool draw_bar_menu(const Ui& ui, const std::vector<BarItem>& items, int ranks, bool close) {
  const auto listed = [ranks](const BarItem& item) { return item.rank >= ranks && item.press; };
  const auto rows = static_cast<float>(std::ranges::count_if(items, listed));
  if (rows == 0) return false;
  if (icon_button(ui, "more", icon::kMore)) ImGui::OpenPopup("more");
  tooltip(ui, "More");
  // It opens upwards, and covers the bar where the window is too low for that.
  const ImVec2 button{ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y};
  const float height = rows * ImGui::GetTextLineHeightWithSpacing() + 2 * ImGui::GetStyle().WindowPadding.y;
  const ImVec2 at{std::max(button.x, ui.style.px(400)), std::max(button.y - ui.style.px(10), height)};
  ImGui::SetNextWindowPos({at.x, std::min(at.y, ui.screen().y)}, ImGuiCond_Always, {1, 1});
  ImGui::SetNextWindowSizeConstraints({0, 0}, ui.screen());
  if (!ImGui::BeginPopup("more", ImGuiWindowFlags_NoMove)) return false;
  for (const BarItem& item : items) {
    const bool enabled = item.emphasis != Emphasis::Disabled;
    if (listed(item) &&
        ImGui::MenuItem(item.meaning.c_str(), item.key.c_str(), item.emphasis == Emphasis::On, enabled)) {
      item.press();
    }
  }
  if (close) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return true;
}

}  // namespace

float button_bar_height(const Style& style) { return style.px(kBarButton) + 2 * style.px(kBarPadding) + style.px(8); }

bool draw_button_bar(const Ui& ui, std::vector<BarItem> items, bool close_menu) {
  const Style& style = ui.style;
  const auto floor = static_cast<float>(room_between_panels(style, ui.session.camera().size()).max.y);
  const float top = floor - button_bar_height(style);
  const float height = style.px(kBarButton) + 2 * style.px(kBarPadding);
  const auto [left, right] = free_stretch(ui, top, top + height);
  int ranks = BarItem::kMenuOnly;
  while (ranks > 1 && bar_width(style, items, ranks) > right - left) --ranks;
  if (const float excess = bar_width(style, items, ranks) - (right - left); excess > 0) {
    BarItem& first = *std::ranges::find(items, 0, &BarItem::rank);
    first.text = elided(first.text, std::max(item_width(style, first) - excess - style.px(16), style.px(40)));
    first.least_width = 0;
  }
  const float width = bar_width(style, items, ranks);
  const float x = std::max(left, std::min(std::round((ui.screen().x - width) / 2), right - width));

  const Card card("button bar", {x, top}, {0, 0}, style.px(kBarPadding, kBarPadding), {width, height},
                  kHudFlags | (ui.session.dragging() ? ImGuiWindowFlags_NoInputs : 0));
  bool first = true;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (items[index].rank >= ranks) continue;
    if (std::exchange(first, false) && std::exchange(items[index].begins_group, false)) {
      ImGui::SetCursorPosX(ImGui::GetCursorPosX() + style.px(kBarGroupGap / 2));
    }
    ImGui::PushID(static_cast<int>(index));
    draw_bar_item(ui, items[index]);
    ImGui::PopID();
  }
  return draw_bar_menu(ui, items, ranks, close_menu);
}

}  // namespace wl

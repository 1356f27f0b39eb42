#include "viewer/panels/census_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

void draw_thumbnail(const Ui& ui, const std::vector<Point>& cells, ImVec2 corner, float side) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + ImVec2(side, side), colour_of(ui.style.theme->background), ui.style.px(4));
  ImVec2 extent;
  for (const Point cell : cells) {
    extent = {std::max(extent.x, static_cast<float>(cell.x + 1)), std::max(extent.y, static_cast<float>(cell.y + 1))};
  }
  float scale = std::min((side - ui.style.px(4)) / std::max({extent.x, extent.y, 1.0F}), ui.style.px(5));
  if (scale > 1) scale = std::floor(scale);
  const float ink = scale >= 4 ? scale - 1 : scale;
  const ImVec2 margin = (ImVec2(side, side) - extent * scale) * 0.5F;
  for (const Point cell : cells) {
    const ImVec2 at = corner + ImVec2(std::round(margin.x), std::round(margin.y)) + to_im({cell.x, cell.y}) * scale;
    list.AddRectFilled(at, at + ImVec2(ink, ink), colour_of(ui.colours.of_state(1)));
  }
}

/// Returns whether it was clicked.
bool draw_object_row(const Ui& ui, const ObjectList::Row& row, ImVec2 size) {
  const Style& style = ui.style;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool clicked = ImGui::InvisibleButton("object", size);
  const std::optional<ObjectList::Visit>& visit = ui.session.objects().visited();
  const bool visited = visit && visit->apgcode == row.apgcode;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (visited) list.AddRectFilled(corner, corner + size, colour_of(style.theme->accent, 0.14F), style.px(5));
  if (ImGui::IsItemHovered()) list.AddRectFilled(corner, corner + size, style.hover, style.px(5));
  if (!row.picture.empty()) draw_thumbnail(ui, row.picture, corner + style.px(3, 3), size.y - style.px(6));

  const std::string count = (visited ? fmt::format("{} of ", visit->number + 1) : "") + count_text(row.count);
  const float count_at = size.x - style.px(8) - ImGui::CalcTextSize(count.c_str()).x;
  const float name_at = size.y + style.px(6);
  const float text_top = std::round((size.y - ImGui::GetFontSize()) / 2);
  list.AddText(corner + ImVec2(name_at, text_top), row.apgcode.empty() ? style.faint : style.text,
               elided(row.name, count_at - name_at - style.px(8)).c_str());
  list.AddText(corner + ImVec2(count_at, text_top), visited ? style.accent : style.faint, count.c_str());
  tooltip(ui, row.apgcode.empty() ? "Clusters that do not repeat by themselves" : row.apgcode);
  return clicked;
}

}  // namespace

void draw_census(const Ui& ui) {
  const Style& style = ui.style;
  ObjectList& objects = ui.session.objects();
  if (!objects.is_open()) return;
  const ImVec2 corner{ui.margin() + style.px(54), ui.margin() + style.px(110)};
  const ImVec2 row_size = style.px(ui.cramped() ? 204 : 230, 34);
  const Card card("census", corner, {0, 0}, style.px(6, 6), {}, kHudFlags);
  ImGui::PushFont(style.small);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2());

  const std::vector<ObjectList::Row>& rows = objects.rows();
  const bool moved_on = objects.generation() != ui.session.frame()->generation || objects.edited();
  ImGui::SetCursorPos(style.px(12, 12));
  label(elided(fmt::format("{} at {}{}", rows.empty() ? "Nothing" : "Objects", ui.cramped() ? "" : "generation ",
                           count_text(objects.generation(), 9)),
               row_size.x - style.px(62)),
        moved_on ? style.faint : style.text);
  ImGui::PopFont();  // The small one has no icons.
  ImGui::SetCursorPos({row_size.x - style.px(48), style.px(6)});
  action_button(ui, icon::kClockwise, Action::Census, moved_on ? Emphasis::On : Emphasis::Plain, 26);
  ImGui::SameLine(0, style.px(2));
  const bool closed = icon_button(ui, "close", icon::kClose, Emphasis::Plain, 26);

  ImGui::PushFont(style.small);
  std::optional<std::string> clicked;
  if (!rows.empty()) {
    // It ends above the transport, and scrolls if it must.
    const float room = ui.screen().y - ui.status_height() - corner.y - style.px(190);
    const float height = std::min(row_size.y * static_cast<float>(rows.size()), std::max(room, 1.5F * row_size.y));
    ImGui::SetCursorPos(style.px(6, 36));
    ImGui::BeginChild("objects", {row_size.x, height}, false, ImGuiWindowFlags_NoBackground);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()), row_size.y);
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        ImGui::PushID(i);
        if (draw_object_row(ui, rows[i], {ImGui::GetContentRegionAvail().x, row_size.y})) clicked = rows[i].apgcode;
        ImGui::PopID();
      }
    }
    ImGui::EndChild();
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  if (clicked) ui.session.visit_object(*clicked);
  if (closed) objects.close();
}

}  // namespace wl

#include "viewer/panels/population_graph.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

void draw_graph_values(const Ui& ui, ImVec2 corner, ImVec2 size, const GraphScale& scale) {
  const Style& style = ui.style;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImGui::PushFont(style.small);
  for (const BigInt* value : {&scale.most(), &scale.least()}) {
    const std::string text = brief_count_text(*value);
    const ImVec2 extent = ImGui::CalcTextSize(text.c_str());
    const float y = std::round(corner.y + size.y * static_cast<float>(1 - scale.height(*value)));
    list.AddLine({corner.x, y}, {corner.x + size.x, y}, style.hover);
    list.AddText(
        {std::round(corner.x - style.px(7) - extent.x), std::max(y - std::round(extent.y / 2), corner.y - style.px(4))},
        style.faint, text.c_str());
    if (scale.least() == scale.most()) break;
  }
  ImGui::PopFont();
}

}  // namespace

void draw_graph_reading(const Ui& ui, ImVec2 corner, ImVec2 size, const BigInt& generation) {
  const Style& style = ui.style;
  std::string text = "Generation " + count_text(generation);
  if (const auto* seen = ui.session.populations().nearest(generation)) {
    text += "\nPopulation " + count_text(seen->second);
    if (seen->first != generation) text += " at " + count_text(seen->first);
  }
  ImGui::PushFont(style.small);
  const ImVec2 padding = style.px(8, 4);
  const ImVec2 box = ImGui::CalcTextSize(text.c_str()) + padding * 2;
  const auto along = static_cast<float>(share_of_span(ui.session.frame()->span, generation));
  const float x = std::round(corner.x + size.x * along);
  const float left = along < 0.5F ? x + style.px(12) : x - style.px(12) - box.x;
  const float room = ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - style.px(8) - box.x;
  const ImVec2 at{std::round(std::max(std::min(left, room), ImGui::GetWindowPos().x + style.px(8))),
                  corner.y + style.px(4)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddLine({x, corner.y}, {x, corner.y + size.y}, style.faint);
  list.AddRectFilled(at, at + box, ImGui::GetColorU32(ImGuiCol_PopupBg), style.px(6));
  list.AddRect(at, at + box, style.line, style.px(6));
  list.AddText(at + padding, style.text, text.c_str());
  ImGui::PopFont();
}

void draw_population_graph(const Ui& ui, ImVec2 corner, ImVec2 size, float present, bool logarithmic) {
  const Style& style = ui.style;
  const PopulationLog& log = ui.session.populations();
  if (log.points().size() < 2) return;
  const GraphScale scale(log, logarithmic);
  draw_graph_values(ui, corner, size, scale);

  std::vector<ImVec2> line;
  for (const auto& [generation, population] : log.points()) {
    const Pixel share(share_of_span(ui.session.frame()->span, generation), 1 - scale.height(population));
    const ImVec2 point = corner + to_im(share * to_pixel(size));
    if (line.empty() || point.x >= line.back().x + 1) line.push_back(point);
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float floor = corner.y + size.y;
  const ImVec2 solid = ImGui::GetFontTexUvWhitePixel();
  for (std::size_t i = 1; i < line.size(); ++i) {
    const float strength = line[i].x <= present + 0.5F ? 0.38F : 0.12F;
    const auto shade = [&](ImVec2 at) { return colour_of(style.theme->accent, strength * (floor - at.y) / size.y); };
    list.PrimReserve(6, 6);
    const ImVec2 left{line[i - 1].x, floor};
    for (const ImVec2 at : {line[i - 1], line[i], left, left, line[i], {line[i].x, floor}}) {
      list.PrimVtx(at, solid, shade(at));
    }
    list.AddLine(line[i - 1], line[i], colour_of(style.theme->accent, std::min(1.0F, strength * 3)),
                 style.scale * 1.25F);
  }
}

}  // namespace wl

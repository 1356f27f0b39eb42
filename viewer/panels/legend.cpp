#include "viewer/panels/legend.hpp"

#include <cmath>

#include "host/services/session/activity.hpp"
#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

/// `share` of the way along the legend's bar.
Rgb legend_colour(const Ui& ui, double share) {
  if (ui.session.looks().activity) return heat_colour(*ui.style.theme, share);
  const Frame& frame = *ui.session.frame();
  const int tones = tone_of_state(1, frame.rule.shape().states);
  const double strength = std::lerp(frame.shading.dimmest, frame.shading.brightest, share);
  return ui.colours.palette().at(std::max(std::lround(tones * strength), 1L));
}

}  // namespace

float legend_width(const Ui& ui) {
  const Frame& frame = *ui.session.frame();
  const bool densities = frame.view.level > 0 && !live_samples(frame).empty();
  // The same whatever the numbers are, so that nothing beside it moves.
  return ui.session.looks().activity || densities ? ui.style.px(196) : 0;
}

void draw_legend(const Ui& ui) {
  const Style& style = ui.style;
  const bool activity = ui.session.looks().activity;
  const Shading& shading = ui.session.frame()->shading;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{legend_width(ui), ImGui::GetFontSize()};
  const bool clicked = ImGui::InvisibleButton("legend", size);
  tooltip(ui,
          activity ? "How much each place has changed while the board ran. Click to see density."
                   : "The share of cells that live, fitted to what is in view. Click to see activity.",
          binding_of(Action::Activity).first_key());
  if (ui.drawn) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const char* const name = activity ? "Activity" : "Density";
    const std::string low = activity ? "still" : share_text(shading.sparse);
    const std::string high = activity ? "busy" : share_text(shading.dense);
    const float left = std::max(style.px(86), ImGui::CalcTextSize(low.c_str()).x + style.px(56));
    const float right = size.x - std::max(style.px(38), ImGui::CalcTextSize(high.c_str()).x + style.px(5));
    list.AddText(corner, ImGui::IsItemHovered() ? style.accent : style.faint, name);
    list.AddText(corner + ImVec2(std::round(left - style.px(5) - ImGui::CalcTextSize(low.c_str()).x), 0), style.text,
                 low.c_str());
    list.AddText(corner + ImVec2(right + style.px(5), 0), style.text, high.c_str());
    constexpr int kSteps = 12;
    const auto along = [&](int step) { return std::round(std::lerp(left, right, static_cast<float>(step) / kSteps)); };
    const auto colour = [&](int step) { return colour_of(legend_colour(ui, static_cast<double>(step) / kSteps)); };
    for (int step = 0; step < kSteps; ++step) {
      list.AddRectFilledMultiColor(corner + ImVec2(along(step), style.px(3)),
                                   corner + ImVec2(along(step + 1), size.y - style.px(2)), colour(step),
                                   colour(step + 1), colour(step + 1), colour(step));
    }
  }
  if (clicked) ui.session.perform(Action::Activity);
}

}  // namespace wl

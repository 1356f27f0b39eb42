#include "viewer/panels/transport.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

void draw_population_graph(const Ui& ui, ImVec2 corner, ImVec2 size, float present) {
  const Style& style = ui.style;
  const std::map<BigInt, BigInt>& points = ui.session.populations().points();
  if (points.size() < 2) return;
  const auto by_population = [](const auto& point) -> const BigInt& { return point.second; };
  const auto [least, most] = std::ranges::minmax_element(points, {}, by_population);
  // The graph's foot lies below the least population, but not so far that the changes are lost.
  const BigInt foot = std::max(BigInt(0), BigInt(least->second - (most->second - least->second) / 4 - 1));
  const Timeline::Span heights{foot, most->second};

  std::vector<ImVec2> line;
  for (const auto& [generation, population] : points) {
    const Pixel share(share_of_span(ui.session.frame()->span, generation), 1 - share_of_span(heights, population));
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

void draw_speed(const Ui& ui, float right) {
  const Style& style = ui.style;
  const Speed speed = ui.session.playback().speed();
  const float top = ImGui::GetCursorPosY();
  const float text_width = style.px(112);
  ImGui::SetCursorPos({right - text_width - style.px(56), top + style.px(5)});
  action_button(ui, icon::kMinus, Action::Slower, speed.notch() > 0 ? Emphasis::Plain : Emphasis::Disabled, 28);
  const std::string text = speed.label();
  const float left = right - style.px(28) - std::round((text_width + ImGui::CalcTextSize(text.c_str()).x) / 2);
  ImGui::SetCursorPos({left, top + style.px(10)});
  if (link(ui, "step size", text, style.text)) ui.session.perform(Action::StepSize);
  tooltip(ui, binding_of(Action::StepSize).label, binding_of(Action::StepSize).first_key());
  ImGui::SetCursorPos({right - style.px(28), top + style.px(5)});
  action_button(ui, icon::kPlus, Action::Faster, speed.flat_out() ? Emphasis::Disabled : Emphasis::Plain, 28);
}

}  // namespace

void Transport::draw(const Ui& ui) {
  const Style& style = ui.style;
  const float width = std::clamp(ui.screen().x - style.px(140), style.px(300), style.px(620));
  const Card card("transport", {ui.screen().x / 2, ui.screen().y - ui.status_height() - ui.margin()}, {0.5F, 1},
                  style.px(16, 10), {width, style.px(124)}, kHudFlags);
  draw_timeline(ui);

  const float top = style.px(78);
  const float middle = std::round(width / 2);
  const auto button = [&](float offset, const char* glyph, Action action) {
    ImGui::SetCursorPos({middle + style.px(offset - 17), top + style.px(2)});
    action_button(ui, glyph, action);
  };
  button(-78, icon::kReset, Action::Reset);
  button(-42, icon::kBack, Action::GenerationBack);
  button(42, icon::kNext, Action::NextGeneration);
  button(78, icon::kStep, Action::NextStep);
  ImGui::SetCursorPos({middle - style.px(19), top});
  action_button(ui, ui.session.playback().running() ? icon::kPause : icon::kPlay, Action::RunOrPause, Emphasis::Primary,
                38);

  ImGui::SetCursorPos({style.px(16), top + style.px(10)});
  if (link(ui, "go", "Go to generation\u2026", style.faint)) ui.session.perform(Action::GoTo);
  tooltip(ui, binding_of(Action::GoTo).label, binding_of(Action::GoTo).first_key());
  ImGui::SetCursorPosY(top);
  draw_speed(ui, width - style.px(12));
}

void Transport::draw_timeline(const Ui& ui) {
  const Style& style = ui.style;
  const Frame& frame = *ui.session.frame();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, style.px(52)};
  ImGui::InvisibleButton("scrubber", size + style.px(0, 14));

  const bool has_past = frame.span.last > frame.span.first;
  const BigInt pointed = generation_at_share(frame.span, (ImGui::GetIO().MousePos.x - corner.x) / size.x);
  if (ImGui::IsItemActive() && has_past) {
    if (pointed != std::exchange(held_at_, pointed)) ui.session.playback().scrub_to(pointed);
  } else if (held_at_) {
    ui.session.playback().go_to(*std::exchange(held_at_, std::nullopt));
  }
  if (has_past) tooltip(ui, "Generation " + count_text(pointed));

  const float present =
      corner.x + size.x * static_cast<float>(share_of_span(frame.span, held_at_.value_or(frame.generation)));
  if (ui.drawn) draw_population_graph(ui, corner, size, present);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (!has_past) {
    const char* hint = "Run the board, and its population is drawn here";
    ImGui::PushFont(style.small);
    list.AddText(corner + ImVec2(std::round((size.x - ImGui::CalcTextSize(hint).x) / 2), style.px(18)), style.faint,
                 hint);
    ImGui::PopFont();
  }
  const float track = corner.y + size.y + style.px(5);
  const float half = style.px(2);
  list.AddRectFilled({corner.x, track - half}, {corner.x + size.x, track + half}, style.line, half);
  list.AddRectFilled({corner.x, track - half}, {present, track + half}, style.accent, half);
  list.AddCircleFilled({present, track}, style.px(ImGui::IsItemHovered() || held_at_ ? 7 : 5), style.accent);
}

}  // namespace wl

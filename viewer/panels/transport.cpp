#include "viewer/panels/transport.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/panels/population_graph.hpp"

namespace wl {
namespace {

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
  action_tooltip(ui, Action::StepSize);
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
  // With too little room for all three, the buttons take the place of the link.
  const bool narrow = width < style.px(556);
  const float middle = narrow ? style.px(99) : std::round(width / 2);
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

  if (!narrow) {
    ImGui::SetCursorPos({style.px(16), top + style.px(10)});
    if (link(ui, "go", "Go to generation\u2026", style.faint)) ui.session.perform(Action::GoTo);
    action_tooltip(ui, Action::GoTo);
  }
  ImGui::SetCursorPosY(top);
  draw_speed(ui, width - style.px(narrow ? 8 : 12));
}

void Transport::draw_timeline(const Ui& ui) {
  const Style& style = ui.style;
  const Frame& frame = *ui.session.frame();
  const bool has_past = frame.span.last > frame.span.first;
  // The graph's values are to its left, and the choice of scale to its right.
  const float gutter = style.px(44);
  const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(gutter, 0);
  const ImVec2 size{ImGui::GetContentRegionAvail().x - 2 * gutter, style.px(52)};
  if (has_past) {
    ImGui::SetCursorScreenPos(corner + ImVec2(size.x + style.px(9), style.px(12)));
    ImGui::PushFont(style.small);
    if (chip(ui, "log", logarithmic_)) logarithmic_ = !logarithmic_;
    ImGui::PopFont();
    tooltip(ui, "Log scale");
  }
  ImGui::SetCursorScreenPos(corner - style.px(8, 0));
  ImGui::InvisibleButton("scrubber", size + style.px(16, 14));

  const BigInt pointed = generation_at_share(frame.span, (ImGui::GetIO().MousePos.x - corner.x) / size.x);
  if (ImGui::IsItemActive() && has_past) {
    if (pointed != std::exchange(held_at_, pointed)) ui.session.playback().scrub_to(pointed);
  } else if (held_at_) {
    ui.session.playback().go_to(*std::exchange(held_at_, std::nullopt));
  }

  const float present =
      corner.x + size.x * static_cast<float>(share_of_span(frame.span, held_at_.value_or(frame.generation)));
  if (ui.drawn) draw_population_graph(ui, corner, size, present, logarithmic_);
  if (ui.drawn && has_past && (ImGui::IsItemHovered() || held_at_)) draw_graph_reading(ui, corner, size, pointed);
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

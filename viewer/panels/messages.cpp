#include "viewer/panels/messages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "viewer/panels/button_bar.hpp"

namespace wl {
namespace {

/// Returns whether it was dismissed.
bool draw_notice(const Ui& ui, const Notice& notice) {
  const Style& style = ui.style;
  const bool trouble = notice.kind == Notice::Kind::Warning || notice.kind == Notice::Kind::Error;
  if (trouble) {
    label(icon::kWarning, notice.kind == Notice::Kind::Error ? style.error : style.warning);
    ImGui::SameLine();
  }
  std::string text = notice.text;
  // Errors are worded to follow "error:". One that begins with a file's name keeps its case.
  const std::string_view first = std::string_view(text).substr(0, text.find(' '));
  if (!first.empty() && std::ranges::all_of(first, [](char c) { return c >= 'a' && c <= 'z'; })) text[0] -= 'a' - 'A';
  ImGui::BeginGroup();
  paragraph(text, style.text, std::min(style.px(520), ui.screen().x * 0.7F));
  if (!notice.to_copy.empty()) {
    if (link(ui, "copy", fmt::format("{}  {}", elided(notice.to_copy, style.px(400)), icon::kCopy), style.faint)) {
      ui.session.desktop().set_clipboard(notice.to_copy);
    }
    tooltip(ui, "Copy the apgcode");
  }
  ImGui::EndGroup();
  if (notice.kind == Notice::Kind::Info) return false;
  ImGui::SameLine(0, style.px(14));
  return link(ui, "dismiss", icon::kClose, style.faint);
}

}  // namespace

void draw_notices(const Ui& ui, float heading_right, float tabs_bottom) {
  const Style& style = ui.style;
  // In a narrow window the top edge is taken by the heading and the minimap.
  const bool crowded = ui.screen().x / 2 - style.px(310) < heading_right;
  ImVec2 at{ui.screen().x / 2, crowded ? style.px(164) : tabs_bottom + ui.margin()};
  at.y = clear_of_button_bar(style, at.y);
  const auto advance = [&] { at.y = clear_of_button_bar(style, at.y + ImGui::GetWindowHeight() + style.px(8)); };
  if (const JobRunner::Ticket* job = ui.session.slow_job()) {
    const Card card("busy", at, {0.5F, 0}, style.px(16, 11), {}, ImGuiWindowFlags_NoFocusOnAppearing);
    label(icon::kWait, style.accent);
    ImGui::SameLine();
    label(job->label + "\u2026", style.text);
    ImGui::SameLine(0, style.px(14));
    if (link(ui, "stop", "Esc stops", style.faint)) ui.session.stop_job();
    advance();
  }
  Notices& notices = ui.session.notices();
  for (std::size_t index = 0; index < notices.all().size(); ++index) {
    const Notice& notice = notices.all()[index];
    const Card card(
        fmt::format("notice {}", index).c_str(), at, {0.5F, 0}, style.px(16, 11), {},
        ImGuiWindowFlags_NoFocusOnAppearing | (notice.kind == Notice::Kind::Info ? ImGuiWindowFlags_NoInputs : 0));
    if (draw_notice(ui, notice)) notices.dismiss(index);
    advance();
  }
}

}  // namespace wl

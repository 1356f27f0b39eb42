#include "viewer/panels/messages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

/// Returns whether it was dismissed.
bool draw_notice(const Ui& ui, const Notice& notice, float width) {
  const Style& style = ui.style;
  const bool trouble = notice.kind == Notice::Kind::Warning || notice.kind == Notice::Kind::Error;
  if (trouble) {
    label(icon::kWarning, notice.kind == Notice::Kind::Error ? style.error : style.warning);
    ImGui::SameLine();
  }
  ImGui::BeginGroup();
  paragraph(as_sentence(notice.text), style.text, width);
  if (!notice.to_copy.empty()) {
    if (link(ui, "copy",
             fmt::format("{}  {}", elided(notice.to_copy, std::min(style.px(400), width - style.px(24))), icon::kCopy),
             style.faint)) {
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

void Messages::draw(const Ui& ui, const PixelBox& room, float heading_right, float tabs_bottom) {
  const Style& style = ui.style;
  // In a narrow window the top edge is taken by the heading and the minimap.
  const bool crowded = ui.screen().x / 2 - style.px(310) < heading_right;
  const float clear = crowded ? style.px(164) : tabs_bottom + ui.margin();
  const float top = std::max(std::min(clear, static_cast<float>(room.max.y) - height_), ui.margin());
  // The rest is for the padding, the icon and the cross.
  const float width = std::min(style.px(520), static_cast<float>(room.max.x - room.min.x) - style.px(84));
  ImVec2 at{ui.screen().x / 2, top};
  const auto advance = [&] { at.y += ImGui::GetWindowHeight() + style.px(8); };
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
    if (draw_notice(ui, notice, width)) notices.dismiss(index);
    advance();
  }
  height_ = at.y - top;
}

}  // namespace wl

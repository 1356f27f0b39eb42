#include "viewer/panels/status_line.hpp"

#include <fmt/format.h>

#include "host/engines/table.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/session/readouts.hpp"
#include "viewer/panels/legend.hpp"

namespace wl {
namespace {

std::string shares_text(const std::vector<BackendShare>& shares) {
  std::string text;
  for (const BackendShare& share : shares) {
    text += fmt::format("\n{}: {} generations in {:.2f} s", engine_info(share.kind).label,
                        count_text(share.generations), share.seconds);
  }
  return text;
}

struct StatusFact {
  const char* name;
  std::string value;
};

/// Draws all of `facts` after the last item, or none if they would pass the x of `limit`.
void draw_status_facts(const Ui& ui, float limit, std::initializer_list<StatusFact> facts) {
  const Style& style = ui.style;
  float right = ImGui::GetItemRectMax().x + style.px(12);
  for (const auto& [name, value] : facts) {
    right += style.px(16) + ImGui::CalcTextSize(name).x + ImGui::CalcTextSize(value.c_str()).x;
  }
  if (right > limit) return;
  for (const StatusFact& fact : facts) {
    ImGui::SameLine(0, style.px(&fact == facts.begin() ? 22 : 10));
    label(fact.name, style.faint);
    ImGui::SameLine(0, style.px(6));
    label(fact.value, style.text);
  }
}

}  // namespace

void draw_status_line(const Ui& ui) {
  const Style& style = ui.style;
  const Session& session = ui.session;
  const Frame& frame = *session.frame();
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  const Card card("status", {-1, ui.screen().y + 1}, {0, 1}, style.px(14, 6),
                  {ui.screen().x + 2, ui.status_height() + 1}, kHudFlags);
  ImGui::PopStyleVar();
  ImGui::PushFont(style.small);
  const bool narrow = ui.screen().x < style.px(900);
  const float help_at = ui.screen().x - style.px(narrow ? 20 : 104);
  const float legend = legend_width(ui);
  const float legend_at = help_at - (legend > 0 ? legend + style.px(12) : 0);
  const float limit = legend_at - style.px(14);

  label("Rule", style.faint);
  ImGui::SameLine(0, style.px(6));
  if (link(ui, "rule", elided(rule_string(frame.rule, frame.grid), style.px(narrow ? 120 : 200)), style.text)) {
    ui.session.perform(Action::ChangeRule);
  }
  draw_status_facts(ui, limit, {{"Scale", scale_text(session.camera().zoom())}});
  draw_status_facts(ui, limit, {{"Gen/s", session.rate() > 0 ? rate_text(session.rate()) : "0"}});
  if (session.pointer()) {
    const BigPoint cell = session.camera().cell_at(*session.pointer());
    draw_status_facts(ui, limit, {{"x", count_text(cell.x, 24)}, {"y", count_text(cell.y, 24)}});
    if (const std::optional<State> state = session.pointed_state()) {
      draw_status_facts(ui, limit, {{"State", elided(state_text(frame.rule, *state), style.px(180))}});
    }
  }
  const float room = legend_at - ImGui::GetItemRectMax().x - style.px(44);
  const std::string engine = fmt::format("{}  \u00b7  {}", engine_info(frame.backend).label, frame.route);
  if (room > style.px(40)) {
    const std::string shown = elided(engine, room);
    ImGui::SameLine(legend_at - style.px(22) - ImGui::CalcTextSize(shown.c_str()).x);
    label(shown, style.faint);
    if (ImGui::IsItemHovered()) tooltip(ui, engine + shares_text(frame.shares));
  }
  if (legend > 0) {
    ImGui::SameLine(legend_at);
    draw_legend(ui);
  }
  ImGui::SameLine(help_at);
  if (link(ui, "help", narrow ? " ? " : "Press ? for help", style.faint)) ui.session.perform(Action::Help);
  ImGui::PopFont();
}

}  // namespace wl

#include "viewer/panels/tab_strip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace wl {
namespace {

/// What was clicked. It is done after the tabs are drawn, because it can remove one.
struct TabClick {
  std::optional<Tabs::Id> show;
  std::optional<Tabs::Id> close;

  void apply(Session& session) const {
    if (show) session.tabs().show(*show);
    if (close) session.close_tab(*close);
  }
};

/// Its name, a dot if it has unsaved edits, and a cross that closes it.
void draw_tab(const Ui& ui, const Tabs::Tab& tab, ImVec2 size, bool chosen, TabClick& click) {
  const Style& style = ui.style;
  const DocumentState& state = ui.session.tabs().state(tab);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushID(static_cast<int>(tab.id));
  const bool pressed = ImGui::InvisibleButton("tab", size);
  ImGui::PopID();
  const bool hovered = ImGui::IsItemHovered();
  const bool on_cross = hovered && ImGui::GetMousePos().x >= corner.x + size.x - style.px(26);
  if (pressed) (on_cross ? click.close : click.show) = tab.id;
  if (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Middle)) click.close = tab.id;
  if (!ImGui::IsItemVisible()) return;

  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (chosen) list.AddRectFilled(corner, corner + size, colour_of(style.theme->accent, 0.18F), style.px(6));
  if (hovered) list.AddRectFilled(corner, corner + size, style.hover, style.px(6));
  const float middle = corner.y + std::round(size.y / 2);
  const std::string mark = state.modified ? " \u2022" : "";
  ImGui::PushFont(style.small);
  const std::string name = elided(state.name, size.x - style.px(36) - ImGui::CalcTextSize(mark.c_str()).x);
  list.AddText({corner.x + style.px(10), middle - std::round(ImGui::GetFontSize() / 2)},
               chosen ? style.text : style.faint, (name + mark).c_str());
  ImGui::PopFont();
  if (chosen || hovered)
    draw_cross(ui, {corner.x + size.x - style.px(14), middle}, on_cross ? style.accent : style.faint);
  if (on_cross) {
    tooltip(ui, binding_of(Action::CloseTab).label, chosen ? binding_of(Action::CloseTab).first_key() : "");
  } else if (name != state.name) {
    tooltip(ui, state.name);
  }
}

int place_of_front_tab(const Tabs& tabs) { return static_cast<int>(tabs.find(tabs.front()) - tabs.all().data()); }

class TabListForm final : public Form {
 public:
  explicit TabListForm(const Ui& ui) : Form("Tabs", 440), chosen_(place_of_front_tab(ui.session.tabs())) {}

  void draw(const Ui& ui, std::string_view key) override {
    const Style& style = ui.style;
    const std::vector<Tabs::Tab>& tabs = ui.session.tabs().all();
    const int count = static_cast<int>(tabs.size());
    const int moved = key == "Down" ? 1 : key == "Up" ? -1 : 0;
    chosen_ = std::clamp(chosen_ + moved, 0, count - 1);

    TabClick click;
    const float row = style.px(32);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2());
    ImGui::BeginChild("tabs", {0, std::min(row * static_cast<float>(count), ui.screen().y - style.px(170))}, false,
                      ImGuiWindowFlags_NoBackground);
    for (int place = 0; place < count; ++place) {
      draw_tab(ui, tabs[place], {ImGui::GetContentRegionAvail().x, row}, place == chosen_, click);
      if (place == chosen_ && (moved != 0 || ImGui::IsWindowAppearing())) ImGui::SetScrollHereY();
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
    finish(ui, key, "Show", [&] { click.show = tabs[chosen_].id; });
    ImGui::SameLine(ImGui::GetCursorStartPos().x);
    const bool adds = ImGui::Button("New tab");
    if (click.show || adds) ui.session.close_dialog();
    if (adds) ui.session.perform(Action::NewTab);
    click.apply(ui.session);
  }

 private:
  int chosen_;
};

}  // namespace

float draw_tab_strip(const Ui& ui, float left, float right) {
  const Style& style = ui.style;
  const std::vector<Tabs::Tab>& tabs = ui.session.tabs().all();
  // It moves only in large steps, so that it does not jitter as the heading's counters widen.
  left = std::ceil(left / style.px(20)) * style.px(20);
  const float room = right - left - style.px(38);
  const int count = static_cast<int>(tabs.size());
  const int shown = std::min(count, static_cast<int>(room / style.px(100)));
  if (shown < 2) return 0;
  const int first = std::clamp(place_of_front_tab(ui.session.tabs()) - shown / 2, 0, count - shown);
  const ImVec2 size{std::min(style.px(170), std::floor(room / static_cast<float>(shown))), style.px(30)};

  const Card card("tab strip", {left, ui.margin()}, {0, 0}, style.px(4, 4), {}, kHudFlags);
  TabClick click;
  for (int place = first; place < first + shown; ++place) {
    draw_tab(ui, tabs[place], size, tabs[place].id == ui.session.tabs().front(), click);
    ImGui::SameLine(0, 0);
  }
  action_button(ui, icon::kPlus, Action::NewTab, Emphasis::Plain, 30);
  click.apply(ui.session);
  return ui.margin() + ImGui::GetWindowHeight();
}

void draw_tab_count(const Ui& ui) {
  const Tabs& tabs = ui.session.tabs();
  if (tabs.all().size() < 2) return;
  ImGui::SameLine(0, ui.style.px(10));
  if (link(ui, "tabs", fmt::format("{}/{}", place_of_front_tab(tabs) + 1, tabs.all().size()), ui.style.accent)) {
    ui.session.perform(Action::ListTabs);
  }
  action_tooltip(ui, Action::ListTabs);
}

std::unique_ptr<Form> make_tab_list_form(const Ui& ui) { return std::make_unique<TabListForm>(ui); }

}  // namespace wl

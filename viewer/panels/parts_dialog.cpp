#include "viewer/panels/parts_dialog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "viewer/panels/thumbnails.hpp"

namespace wl {
namespace {

/// Where each part's tile goes. Every kind begins a row, under a heading.
struct PartGrid {
  PartGrid(const std::vector<const Part*>& parts, int columns) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const bool new_row = i == 0 || parts[i]->kind != parts[i - 1]->kind || places.back().x + 1 == columns;
      const glm::ivec2 last = i == 0 ? glm::ivec2(0, -1) : places.back();
      places.push_back(new_row ? glm::ivec2(0, last.y + 1) : glm::ivec2(last.x + 1, last.y));
    }
  }

  /// The tile that a key leads to.
  [[nodiscard]] std::size_t after_key(std::size_t from, std::string_view key) const {
    if (key == "Left") return from == 0 ? from : from - 1;
    if (key == "Right") return std::min(from + 1, places.size() - 1);
    const int row = places[from].y + (key == "Down" ? 1 : key == "Up" ? -1 : 0);
    std::size_t to = from;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i].y == row && places[i].x <= places[from].x) to = i;
    }
    return to;
  }

  std::vector<glm::ivec2> places;
};

class PartsForm final : public Form {
 public:
  PartsForm() : Form("Parts", 760) {}

  void draw(const Ui& ui, std::string_view key) override {
    const Style& style = ui.style;
    PartLibrary& library = ui.session.parts();
    take_focus();
    const bool typed = text_box("##search", search_, "Search");
    const std::vector<const Part*> parts = library.find(search_);
    if (typed || parts.size() != std::exchange(count_, parts.size())) {
      chosen_ = best_part(parts, search_);
      reveal_ = true;
    }
    if (typed) removing_.clear(), problem.clear();
    const ImVec2 moved = ImGui::GetIO().MouseDelta;
    pointing_ = !typed && key.empty() && (pointing_ || moved.x != 0 || moved.y != 0);

    const float height = std::min(style.px(470), ui.screen().y - style.px(problem.empty() ? 226 : 256));
    ImGui::BeginChild("tiles", {0, height}, false, ImGuiWindowFlags_NoBackground);
    pointed_ = nullptr;
    const bool clicked = !parts.empty() && draw_tiles(ui, parts, key);
    if (parts.empty()) label("No part matches that", style.faint);
    ImGui::EndChild();

    if (draw_question(ui, parts, key)) return;
    const Part* const described = pointed_ != nullptr ? pointed_ : parts.empty() ? nullptr : parts[chosen_];
    ImGui::PushFont(style.small);
    label(elided(described != nullptr ? description(ui, *described) : "", ImGui::GetContentRegionAvail().x),
          style.faint);
    ImGui::PopFont();

    // What was typed may be the name of a part that is still being read.
    entered_ |= key == "Enter";
    const bool enter = library.settled() && std::exchange(entered_, false);
    finish(ui, clicked || enter ? "Enter" : "", "Place", [&] {
      if (!parts.empty()) ui.session.place_part(*parts[chosen_]);
    });
    ImGui::SameLine(ImGui::GetCursorStartPos().x);
    bool with_gliders = library.with_gliders();
    if (ImGui::Checkbox("With gliders", &with_gliders)) {
      library.set_with_gliders(with_gliders);
      wants_focus = true;
    }
    tooltip(ui, "Eaters and reflectors come with a glider on its way in, which shows the lane");
  }

 private:
  static std::string description(const Ui& ui, const Part& part) {
    const std::optional<Frame>& frame = ui.session.frame();
    const bool other_rule = part.kind != PartKind::Own && frame && frame->rule != Rule();
    return fmt::format("{}{}: {}", part.name, other_rule ? ", under Life" : "", part.description);
  }

  /// Returns whether one was clicked.
  bool draw_tiles(const Ui& ui, const std::vector<const Part*>& parts, std::string_view key) {
    const Style& style = ui.style;
    const float room = ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize - style.px(4);
    const int columns = std::max(1, static_cast<int>(room / style.px(110)));
    const ImVec2 size{std::floor(room / static_cast<float>(columns)), style.px(96)};
    const PartGrid grid(parts, columns);
    const std::size_t next = grid.after_key(chosen_, key);
    reveal_ |= next != std::exchange(chosen_, next);

    bool clicked = false;
    ImGui::PushFont(style.small);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, style.px(0, 3));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (i == 0 || parts[i]->kind != parts[i - 1]->kind) {
        ImGui::SetCursorPosX(style.px(4));
        label(plural_name(parts[i]->kind), style.faint);
      }
      if (grid.places[i].x != 0) ImGui::SameLine();
      ImGui::PushID(static_cast<int>(i));
      if (draw_tile(ui, *parts[i], size, i == chosen_)) {
        chosen_ = i;
        clicked = wants_focus = true;
      }
      ImGui::PopID();
      if (i == chosen_ && std::exchange(reveal_, false)) ImGui::SetScrollHereY();
    }
    ImGui::PopStyleVar();
    ImGui::PopFont();
    return clicked;
  }

  /// Returns whether it was clicked, other than on the cross that the user's own have.
  bool draw_tile(const Ui& ui, const Part& part, ImVec2 size, bool chosen) {
    const Style& style = ui.style;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool pressed = ImGui::InvisibleButton("part", size);
    if (!ImGui::IsItemVisible()) return false;
    const bool hovered = ImGui::IsItemHovered();
    if (hovered && pointing_) pointed_ = &part;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (chosen) list.AddRectFilled(corner, corner + size, colour_of(style.theme->accent, 0.24F), style.px(6));
    if (hovered) list.AddRectFilled(corner, corner + size, style.hover, style.px(6));
    thumbnails_.draw(ui, part.picture, corner + style.px(4, 4), size - style.px(8, 26));
    if (!part.picture) {
      ImFont* const with_icons = ImGui::GetIO().Fonts->Fonts.front();
      list.AddText(with_icons, style.px(17), corner + size * 0.5F - style.px(8, 18), style.error, icon::kWarning);
    }
    const std::string name = elided(part.name, size.x - style.px(4));
    list.AddText(corner + ImVec2(std::round((size.x - ImGui::CalcTextSize(name.c_str()).x) / 2), size.y - style.px(19)),
                 part.picture ? style.text : style.error, name.c_str());
    if (part.file.empty() || !(hovered || chosen)) return pressed;

    const ImVec2 cross = corner + ImVec2(size.x - style.px(15), style.px(15));
    const bool on_cross = hovered && ImGui::IsMouseHoveringRect(cross - style.px(11, 11), cross + style.px(11, 11));
    draw_cross(ui, cross, on_cross ? style.error : style.faint);
    if (on_cross) tooltip(ui, "Remove this part");
    if (pressed && on_cross) removing_ = part.file;
    return pressed && !on_cross;
  }

  /// Asks before a part is removed. Returns whether it is asking.
  bool draw_question(const Ui& ui, const std::vector<const Part*>& parts, std::string_view key) {
    const Style& style = ui.style;
    const auto part = std::ranges::find(parts, removing_, &Part::file);
    if (removing_.empty() || part == parts.end()) return false;
    ImGui::PushFont(style.small);
    label(fmt::format("Remove {}? Its file will be deleted.", elided((*part)->name, style.px(200))), style.warning);
    ImGui::PopFont();
    ImGui::Spacing();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - style.px(96) * 2 - style.px(8));
    const bool keep = ImGui::Button("Keep", {style.px(96), 0});
    ImGui::SameLine();
    const bool remove = primary_button(ui, "Remove") || key == "Enter";
    if (remove) ui.session.parts().remove(removing_);
    if (keep || remove) {
      removing_.clear();
      wants_focus = true;
    }
    return true;
  }

  std::string search_;
  std::size_t count_ = 0;
  std::size_t chosen_ = 0;
  const Part* pointed_ = nullptr;  // In this frame.
  bool reveal_ = false;            // Whether to scroll to the chosen one.
  bool pointing_ = false;          // Whether the pointer has moved since the last key.
  bool entered_ = false;
  std::filesystem::path removing_;
  Thumbnails thumbnails_;
};

class PartNameForm final : public Form {
 public:
  PartNameForm() : Form("Save as a part", 440) {}

  void draw(const Ui& ui, std::string_view key) override {
    take_focus();
    text_box("##name", name_, "A name");
    paragraph(
        fmt::format("The selected cells join the palette, which {} opens.", binding_of(Action::Parts).first_key()),
        ui.style.faint, 0, ui.style.small);
    finish(ui, key, "Save", [&] { ui.session.save_part(name_); });
  }

 private:
  std::string name_;
};

}  // namespace

std::unique_ptr<Form> make_parts_form() { return std::make_unique<PartsForm>(); }

std::unique_ptr<Form> make_part_name_form() { return std::make_unique<PartNameForm>(); }

}  // namespace wl

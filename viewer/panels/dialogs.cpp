#include "viewer/panels/dialogs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/error.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/session/readouts.hpp"
#include "viewer/panels/notes_dialog.hpp"
#include "viewer/panels/parts_dialog.hpp"
#include "viewer/panels/tab_strip.hpp"

namespace wl {
namespace {

void scroll_by_key(const Ui& ui, std::string_view key) {
  const float step = key.starts_with("Page") ? ImGui::GetWindowHeight() * 0.8F : ui.style.px(60);
  if (key.ends_with("Down")) ImGui::SetScrollY(ImGui::GetScrollY() + step);
  if (key.ends_with("Up")) ImGui::SetScrollY(std::max(ImGui::GetScrollY() - step, 0.0F));
}

class HelpForm final : public Form {
 public:
  HelpForm() : Form("Keys and mouse", 1300) {}

  void draw(const Ui& ui, std::string_view key) override {
    if (key == "?" || key == "F1" || key == "Enter") ui.session.close_dialog();
    const int columns = std::clamp(static_cast<int>(ImGui::GetContentRegionAvail().x / ui.style.px(240)), 1, 5);
    if (!ImGui::BeginTable("keys", columns, ImGuiTableFlags_SizingStretchSame)) return;
    for (const std::string_view group : {"Time", "View", "Edit", "Selection and paste", "Board"}) {
      ImGui::TableNextColumn();
      ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ui.style.px(8, 6));
      label(group, ui.style.text);
      for (const Binding& binding : bindings()) {
        if (binding.group == group) row(ui, binding.first_key(), binding.label);
      }
      if (group == "Time") draw_mouse(ui);
      ImGui::Spacing();
      ImGui::PopStyleVar();
    }
    ImGui::EndTable();
  }

 private:
  static void row(const Ui& ui, std::string_view key, std::string_view meaning) {
    const float left = ImGui::GetCursorPosX();
    label(key, ui.style.accent, ui.style.small);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + ui.style.px(98));
    label(meaning, ui.style.text, ui.style.small);
  }

  static void draw_mouse(const Ui& ui) {
    ImGui::Spacing();
    label("Mouse", ui.style.text);
    row(ui, "Wheel", "Zoom about the pointer");
    row(ui, "Drag", "Use the tool");
    row(ui, "Right drag", "Move the board");
    row(ui, "Shift+drag", "Select");
    row(ui, "Drag inside", "Move the selection");
    row(ui, "Drop a file", "Open it, or take its rule");
  }
};

class AboutForm final : public Form {
 public:
  AboutForm() : Form("About this pattern", 680) {}

  void draw(const Ui& ui, std::string_view key) override {
    constexpr int kMostDigits = 2000;
    const Style& style = ui.style;
    if (key == "i" || key == "I" || key == "Enter") ui.session.close_dialog();
    const Notes& notes = *ui.session.document().notes;
    const auto fact = [&](std::string_view name, std::string_view value) {
      label(name, style.faint);
      ImGui::SameLine(style.px(130));
      paragraph(value, style.text);
    };
    fact("Name", ui.session.document().name);
    if (!notes.author.empty()) fact("Author", notes.author);
    if (const std::optional<Frame>& frame = ui.session.frame()) {
      fact("Rule", rule_string(frame->rule, frame->grid));
      fact("Generation", count_text(frame->generation, kMostDigits));
      fact("Population", count_text(frame->census.population, kMostDigits));
      if (const std::optional<BigRect>& box = frame->census.bounds) {
        fact("Bounding box", fmt::format("{} \u00d7 {}, from x {}, y {}", count_text(box->width),
                                         count_text(box->height), count_text(box->x), count_text(box->y)));
      }
    }
    if (link(ui, "edit", "Edit the name, author and comments", style.accent)) ui.session.perform(Action::EditNotes);
    action_tooltip(ui, Action::EditNotes);
    if (notes.comments.empty()) return;
    ImGui::Separator();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, style.px(0, 3));
    for (const std::string& line : comments_to_show(notes.comments)) paragraph(line, style.text);
    ImGui::PopStyleVar();
  }
};

class GoToForm final : public Form {
 public:
  GoToForm() : Form("Go to generation", 440) {}

  void draw(const Ui& ui, std::string_view key) override {
    take_focus();
    text_box("##generation", text_);
    paragraph("Such as 5206, 1e6 or 2^100. Begin with + or - to count from the present.", ui.style.faint, 0,
              ui.style.small);
    finish(ui, key, "Go", [&] {
      const std::size_t start = std::min(text_.find_first_not_of(' '), text_.size());
      const bool relative = text_[start] == '+' || text_[start] == '-';
      const BigInt count = parse_count(text_.substr(start + (relative ? 1 : 0)));
      ui.session.close_dialog();
      if (!relative) return ui.session.playback().go_to(count);
      ui.session.playback().step(text_[start] == '-' ? BigInt(-count) : count);
    });
  }

 private:
  std::string text_;
};

class UnsavedForm final : public Form {
 public:
  UnsavedForm() : Form("Save your edits?", 460) {}

  void draw(const Ui& ui, std::string_view key) override {
    paragraph(fmt::format("{} has edits that are not saved.", ui.session.document().name), ui.style.text);
    finish(ui, key, "Save", [&] { ui.session.perform(Action::Save); });
    ImGui::SameLine(ImGui::GetCursorStartPos().x);
    if (ImGui::Button("Discard them (D)") || key == "d" || key == "D") ui.session.discard_edits();
  }
};

}  // namespace

void Form::take_focus() {
  if (!wants_focus || ImGui::IsMouseDown(0)) return;
  ImGui::SetKeyboardFocusHere();
  wants_focus = false;
}

void Form::finish(const Ui& ui, std::string_view key, const char* verb, const std::function<void()>& accept) {
  const Style& style = ui.style;
  if (!problem.empty()) paragraph(as_sentence(problem), style.error);
  ImGui::Spacing();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - style.px(96) * 2 - style.px(8));
  if (ImGui::Button("Cancel", {style.px(96), 0})) ui.session.close_dialog();
  ImGui::SameLine();
  if (!primary_button(ui, verb) && key != "Enter") return;
  try {
    problem.clear();
    accept();
  } catch (const Error& error) {
    problem = error.what();
  }
}

std::unique_ptr<Form> Dialogs::make_form(const Ui& ui) {
  switch (shown_) {
    case Dialog::Help:
      return std::make_unique<HelpForm>();
    case Dialog::About:
      return std::make_unique<AboutForm>();
    case Dialog::GoTo:
      return std::make_unique<GoToForm>();
    case Dialog::StepSize:
      return make_step_size_form(ui);
    case Dialog::GhostLead:
      return make_ghost_form(ui);
    case Dialog::Unsaved:
      return std::make_unique<UnsavedForm>();
    case Dialog::New:
      return make_new_board_form(ui, new_board_);
    case Dialog::Rule:
      return make_rule_form(ui);
    case Dialog::Library:
      return make_library_form();
    case Dialog::Open:
      return make_open_form(ui, folder_);
    case Dialog::Save:
      return make_save_form(ui, folder_);
    case Dialog::Tabs:
      return make_tab_list_form(ui);
    case Dialog::Parts:
      return make_parts_form();
    case Dialog::PartName:
      return make_part_name_form();
    case Dialog::Notes:
      return make_notes_form(ui);
    case Dialog::None:
      break;
  }
  return nullptr;
}

void Dialogs::draw(const Ui& ui) {
  const Style& style = ui.style;
  const std::string key = std::exchange(key_, {});
  if (ui.session.dialog() != std::exchange(shown_, ui.session.dialog())) form_ = make_form(ui);
  if (!form_) return;

  // A window of its own dims the rest and takes the clicks that miss. ImGui's modals fade in, which needs frames.
  ImGui::PushStyleColor(ImGuiCol_WindowBg, colour_of(Rgb::hex(0x05060A), style.theme->dark ? 0.55F : 0.3F));
  bool covered = false;
  {
    const Card shade("shade", style.px(-16, -16), {0, 0}, {}, ui.screen() + style.px(32, 32));
    covered = ImGui::IsWindowFocused();
    const bool only_reading = shown_ == Dialog::Help || shown_ == Dialog::About || shown_ == Dialog::Library ||
                              shown_ == Dialog::Parts || shown_ == Dialog::Tabs;
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(0) && only_reading) ui.session.close_dialog();
  }
  ImGui::PopStyleColor();

  ImGui::SetNextWindowSizeConstraints({0, 0}, ui.screen() - style.px(24, 24));
  ImGui::SetNextWindowBgAlpha(1);
  if (covered) ImGui::SetNextWindowFocus();
  const Card card(form_->title, ui.screen() * 0.5F, {0.5F, 0.5F}, style.px(22, 18), {style.px(form_->width), 0});
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  label(form_->title, style.text, style.large);
  ImGui::SameLine(right - style.px(28));
  if (icon_button(ui, "close", icon::kClose, Emphasis::Plain, 28)) ui.session.close_dialog();
  ImGui::Spacing();
  if (shown_ == Dialog::Help || shown_ == Dialog::About) scroll_by_key(ui, key);
  form_->draw(ui, key);
}

}  // namespace wl

#include "viewer/panels/notes_dialog.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/services/session/credit.hpp"

namespace wl {
namespace {

/// ImGui aborts on drawing a line of more than 16,383 letters, and the comments could be one line.
constexpr std::size_t kMostEditedCommentBytes = 16'000;

class NotesForm final : public Form {
 public:
  explicit NotesForm(const Ui& ui)
      : Form("Name, author and comments", 680),
        notes_(*ui.session.document().notes),
        comments_(text_of_comments(notes_.comments)),
        comments_fit_(comments_.size() <= kMostEditedCommentBytes),
        author_is_user_(!notes_.author.empty() && notes_.author == ui.session.settings().author) {
    comments_.resize(kMostEditedCommentBytes + 1);
  }

  void draw(const Ui& ui, std::string_view key) override {
    const Style& style = ui.style;
    const auto caption = [&](const char* text) {
      ImGui::AlignTextToFramePadding();
      label(text, style.faint);
      ImGui::SameLine(style.px(86));
    };
    caption("Name");
    take_focus();
    text_box("##name", notes_.name);
    caption("Author");
    text_box("##author", notes_.author, ui.session.settings().author.c_str());
    draw_comments(ui);
    finish(ui, key, "Apply", [&] { ui.session.set_notes(notes_, author_is_user_); });
    if (notes_.author.empty()) return;
    ImGui::SameLine(ImGui::GetCursorStartPos().x);
    ImGui::Checkbox("I am the author", &author_is_user_);
    tooltip(ui, "A pattern with this author keeps that name when you edit its cells");
  }

 private:
  void draw_comments(const Ui& ui) {
    const Style& style = ui.style;
    if (!comments_fit_) return paragraph("The comments are too long to edit here, and stay as they are.", style.faint);
    const float height = std::min(style.px(260), ui.screen().y - style.px(250));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    note_letters(comments_.data());
    if (ImGui::InputTextMultiline("##comments", comments_.data(), comments_.size(), {-1, height})) {
      notes_.comments = comments_of_text(comments_.substr(0, comments_.find('\0')));
    }
    edits_lines = ImGui::IsItemActive();
    if (comments_.front() == '\0') {
      ImGui::GetWindowDrawList()->AddText(corner + ImGui::GetStyle().FramePadding, style.faint, "Comments");
    }
  }

  Notes notes_;
  std::string comments_;  // The text box's buffer, which a zero ends.
  bool comments_fit_;
  bool author_is_user_;
};

}  // namespace

std::unique_ptr<Form> make_notes_form(const Ui& ui) { return std::make_unique<NotesForm>(ui); }

}  // namespace wl

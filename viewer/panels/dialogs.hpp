#pragma once

#include <functional>
#include <memory>
#include <string>

#include "viewer/panels/widgets.hpp"

namespace wl {

/// What one dialog holds. It is made when the dialog opens.
class Form {
 public:
  Form(const char* form_title, float form_width) : title(form_title), width(form_width) {}
  virtual ~Form() = default;

  /// `key` is the name of a key that has just been pressed, or empty.
  virtual void draw(const Ui& ui, std::string_view key) = 0;

  const char* title;
  float width;
  bool wants_focus = true;   ///< Cleared by `take_focus`.
  bool edits_lines = false;  ///< Whether a box of several lines has the keyboard, and so takes Enter, Up and Down.
  std::string problem;

 protected:
  /// Gives the next text box the keyboard, if the form `wants_focus`.
  void take_focus();
  /// Shows any problem, then Cancel and the main button. When that or Enter is pressed it calls `accept`, and what
  /// that throws becomes the problem.
  void finish(const Ui& ui, std::string_view key, const char* verb, const std::function<void()>& accept);
};

// The forms that have files of their own.

std::unique_ptr<Form> make_new_board_form(const Ui& ui, BoardRequest& last);
std::unique_ptr<Form> make_rule_form(const Ui& ui);
std::unique_ptr<Form> make_step_size_form(const Ui& ui);
std::unique_ptr<Form> make_ghost_form(const Ui& ui);
std::unique_ptr<Form> make_library_form();
/// `folder` is where the user last looked, and outlives the form.
std::unique_ptr<Form> make_open_form(const Ui& ui, std::string& folder);
std::unique_ptr<Form> make_save_form(const Ui& ui, std::string& folder);

/// Shows the dialog that the session asks for.
class Dialogs {
 public:
  void press(std::string key) { key_ = std::move(key); }
  [[nodiscard]] bool edits_lines() const { return form_ && form_->edits_lines; }
  void draw(const Ui& ui);

 private:
  std::unique_ptr<Form> make_form(const Ui& ui);

  Dialog shown_ = Dialog::None;
  std::unique_ptr<Form> form_;
  std::string key_;
  std::string folder_;
  BoardRequest new_board_{.grid = "torus", .soup = Size{1024, 1024}, .seed = 0};
};

}  // namespace wl

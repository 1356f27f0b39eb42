// The dialogs that ask for a number of generations, and keep it.
#include <fmt/format.h>

#include "host/base/numbers.hpp"
#include "viewer/panels/dialogs.hpp"

namespace wl {
namespace {

class CountForm final : public Form {
 public:
  /// What `set` throws is shown, and the dialog stays.
  CountForm(const char* form_title, std::string advice, std::int64_t count, std::function<void(const BigInt&)> set)
      : Form(form_title, 440), advice_(std::move(advice)), text_(std::to_string(count)), set_(std::move(set)) {}

  void draw(const Ui& ui, std::string_view key) override {
    take_focus();
    text_box("##count", text_);
    paragraph(advice_, ui.style.faint, 0, ui.style.small);
    finish(ui, key, "Set", [&] {
      set_(parse_count(text_));
      ui.session.close_dialog();
    });
  }

 private:
  std::string advice_;
  std::string text_;
  std::function<void(const BigInt&)> set_;
};

}  // namespace

std::unique_ptr<Form> make_step_size_form(const Ui& ui) {
  Playback& playback = ui.session.playback();
  return std::make_unique<CountForm>(
      "Step size",
      "The generations in a step. At 30, a gun of that period stands still. Faster speeds keep to multiples of it.",
      playback.speed().unit(),
      [&playback](const BigInt& unit) { playback.set_speed(playback.speed().with_unit(unit)); });
}

std::unique_ptr<Form> make_ghost_form(const Ui& ui) {
  Ghost& ghost = ui.session.ghost();
  return std::make_unique<CountForm>(
      "Ghost",
      fmt::format(
          "While a paste floats, outlines show the board this many generations after it is placed. Up to {}, or "
          "0 for none.",
          with_separators(Ghost::kLongestLead)),
      ghost.lead(), [&ghost](const BigInt& lead) { ghost.set_lead(lead); });
}

}  // namespace wl

#pragma once

#include <memory>
#include <optional>

#include "host/services/session/events.hpp"
#include "host/services/session/session.hpp"

namespace wl {

/// Dear ImGui and the panels made with it.
///
/// Each event is played through the panels at once, in frames that are not drawn. So none is lost or reordered however
/// slow drawing is, and nothing is left to animate while the viewer sleeps.
class Gui {
 public:
  explicit Gui(Session& session);
  ~Gui();

  /// Also gives the session its layout. Returns whether anything changed.
  bool resize(glm::ivec2 size, double scale);

  /// The panels' clock, in seconds. It stands still between calls, so that the time that it takes to handle two clicks
  /// cannot part a double click.
  void set_time(double now);
  void point(std::optional<Pixel> at);
  void click(const ButtonEvent& event);
  void scroll(double notches);
  void press(const KeyEvent& event);
  void type(char32_t letter);

  [[nodiscard]] bool has_pointer() const;
  [[nodiscard]] bool has_keyboard() const;
  [[nodiscard]] bool over_text() const;

  /// Brings the panels up to date with the session.
  void update();
  void draw();

 private:
  void run_frame(bool drawn = false);

  struct Parts;
  Session& session_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace wl

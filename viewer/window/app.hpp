#pragma once

#include <deque>

#include "host/services/session/session.hpp"
#include "viewer/panels/gui.hpp"
#include "viewer/render/board_renderer.hpp"
#include "viewer/render/texture_target.hpp"
#include "viewer/window/window.hpp"

namespace wl {

/// Joins a window to a session: events go in, and pictures come out.
class App {
 public:
  /// With no `scale`, the desktop's.
  App(Window& window, Document document, std::optional<double> scale, const UserFiles& files);

  Session& session() { return session_; }
  /// Returns when the user quits.
  void run();

 private:
  struct Click {
    Pixel at;
    double time;
  };

  /// Returns whether the layout changed.
  bool fit_to_window();
  /// Handles `events` in order, or holds them back until it `takes_events`. Returns whether it handled any.
  bool handle_events(std::vector<Event> events);
  /// Not while the session defers input, unless the job is slow and Esc is waiting to stop it.
  [[nodiscard]] bool takes_events() const;
  /// Lets the pointer reach the panels ahead of the events that are held, so that a slow job can be stopped with it.
  /// Returns whether that uses the event up: a press was aimed at what is shown now, and not at what the job brings.
  bool offer_to_panels(const Event& event);
  void handle(const Event& event);
  void on(const PointerEvent& event);
  void on(const ButtonEvent& event);
  void on(const WheelEvent& event);
  void on(const KeyEvent& event);
  void on(const TextEvent& event);
  void on(const DropEvent& event);
  void on(const CloseEvent& event);
  void on(const ExposeEvent& /*event*/) {}
  /// Whether a press is the second of a double click whose first has closed a dialog or a menu.
  [[nodiscard]] bool repeats_closing_click() const;
  void press_chord(const std::string& chord, bool repeat);
  void aim();
  void draw();
  void save_screenshot();

  Window& window_;
  std::optional<double> scale_;
  TextureTarget target_;
  BoardRenderer board_;
  Session session_;
  Gui gui_;
  std::deque<Event> held_;
  double handling_since_ = 0;  // The events in hand had all come by then.
  std::optional<Pixel> pointer_;
  std::optional<Click> closing_click_;
};

}  // namespace wl

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host/base/rect.hpp"
#include "host/io/images/theme.hpp"
#include "tests/support/process.hpp"

namespace wl {

struct Screenshot {
  int width = 0;
  int height = 0;
  std::vector<Rgb> pixels;

  [[nodiscard]] Rgb at(Point place) const { return pixels.at(place.y * width + place.x); }
  /// The box around the pixels within `area` that pass `test`.
  [[nodiscard]] Rect box_of(const std::function<bool(Rgb)>& test, const Rect& area = Rect::everything()) const;
};

/// An X server of the test's own, with a window manager and the viewer on it. Places are in the viewer's window.
class Desk {
 public:
  static constexpr int kWidth = 900;
  static constexpr int kHeight = 680;

  Desk();
  ~Desk();

  [[nodiscard]] const Scratch& folder() const { return folder_; }
  /// A shell command on this display.
  [[nodiscard]] Finished run(const std::string& command) const;

  /// Starts the viewer, and waits until it has drawn a board and has the keyboard.
  void start(const std::string& command);
  Finished wait_for_exit();

  /// Real events, through xdotool: "key ctrl+z", "click 1".
  void send(const std::string& commands) const;
  /// The same, with the viewer stopped meanwhile. It gets them all at once, as on the slowest of machines.
  void send_at_once(const std::string& commands) const;
  /// The xdotool command that puts the pointer there.
  [[nodiscard]] std::string move_to(Point place) const;
  void resize(int width, int height) const;
  /// Does what a file manager does when files are dragged from it. The viewer gets any `commands` along with them.
  void drop(const std::vector<std::string>& paths, const std::string& commands = "") const;
  void set_clipboard(const std::string& text);
  [[nodiscard]] std::string clipboard() const;

  [[nodiscard]] std::string title() const;
  [[nodiscard]] Screenshot screenshot() const;
  /// How many times the viewer's threads have been given a core.
  [[nodiscard]] long wakings() const;
  /// For a test that has failed: saves a picture of the screen, ends the viewer, and gives its title and its output.
  [[nodiscard]] std::string post_mortem(const std::string& picture);

 private:
  struct Connection;

  [[nodiscard]] std::string on_display(const std::string& command) const;

  Scratch folder_;
  std::unique_ptr<Process> server_;
  std::string display_;
  std::unique_ptr<Connection> connection_;
  std::unique_ptr<Process> manager_;
  std::unique_ptr<Process> clipboard_owner_;
  std::unique_ptr<Process> viewer_;
};

}  // namespace wl

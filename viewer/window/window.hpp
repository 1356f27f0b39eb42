#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "host/services/session/desktop.hpp"
#include "host/services/session/events.hpp"
#include "viewer/window/monitors.hpp"

struct GLFWwindow;
struct GLFWcursor;

namespace wl {

enum class Cursor : std::uint8_t { Arrow, Crosshair, Hand, Text };

/// The window, its OpenGL context and its events: all that is GLFW. One at a time, on the main thread.
class Window final : public Desktop {
 public:
  /// Makes it hidden, with its context current. `size` is that of a window that is not fullscreen; with none, it has
  /// as much of `last_size` as fits. Throws LimitError where there is no display, or no OpenGL 3.3.
  Window(std::optional<glm::ivec2> size, std::optional<glm::ivec2> last_size);
  ~Window() override;

  void show(bool fullscreen);
  void hide();

  /// Waits for an event, for `wake`, or until the time `until`.
  std::vector<Event> wait(std::optional<double> until);
  /// In seconds.
  [[nodiscard]] static double now();

  /// In pixels; 0 x 0 when there is nothing to draw on.
  [[nodiscard]] glm::ivec2 size() const;
  /// The size that it has when it is not fullscreen, in the desktop's units.
  [[nodiscard]] glm::ivec2 windowed_size() const;
  /// Pixels to a pixel of an ordinary screen.
  [[nodiscard]] double scale() const;
  /// Whether the CPU does the drawing.
  [[nodiscard]] bool software() const { return software_; }
  /// The seconds to leave between pictures. 0 where `present` waits for the screen.
  [[nodiscard]] double draw_interval() const { return draw_interval_; }
  void present();
  void set_title(const std::string& title);
  void set_cursor(Cursor cursor);
  /// Makes a second context, which shares the window's objects, current on the calling thread, or lets it go.
  void use_second_context(bool use);

  [[nodiscard]] std::string clipboard() const override;
  void set_clipboard(const std::string& text) override;
  [[nodiscard]] bool fullscreen() const override;
  void set_fullscreen(bool fullscreen) override;
  void wake() override;

 private:
  struct Library {
    Library();
    ~Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
  };

  static Window& of(GLFWwindow* handle);
  void listen();
  void on_key(int key, int scancode, int action, int modifiers);
  void convert_pointer_to_pixels();

  Library library_;  // It destroys the windows and the cursors.
  GLFWwindow* handle_ = nullptr;
  GLFWwindow* second_ = nullptr;
  std::optional<MonitorFinder> finder_;
  std::array<GLFWcursor*, 4> cursors_{};
  Cursor cursor_ = Cursor::Arrow;
  bool software_ = false;
  double draw_interval_ = 0;
  std::optional<double> fullscreen_by_;  // While fullscreen waits to learn which monitor the window is on.
  std::string title_;
  glm::ivec2 windowed_corner_{};
  glm::ivec2 windowed_size_{};
  bool repeating_ = false;  // These two are of the key whose text comes next.
  bool shifted_ = false;
  std::vector<Event> events_;
};

}  // namespace wl

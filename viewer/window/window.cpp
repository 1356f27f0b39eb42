#include "viewer/window/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <cctype>
#include <glm/common.hpp>

#include "host/base/error.hpp"

namespace wl {
namespace {

[[noreturn]] void refuse_window(std::string_view what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw LimitError(fmt::format("{} ({}); `warplife run` needs no window, and draws with `-o board.png`", what,
                               cause != nullptr ? cause : "no cause was given"));
}

Modifiers modifiers_of(int bits) { return {(bits & GLFW_MOD_CONTROL) != 0, (bits & GLFW_MOD_SHIFT) != 0}; }

/// Empty for a key that types something.
std::string control_key_name(int key) {
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return fmt::format("F{}", key - GLFW_KEY_F1 + 1);
  constexpr std::array<std::pair<int, const char*>, 14> kNames{{{GLFW_KEY_ENTER, "Enter"},
                                                                {GLFW_KEY_KP_ENTER, "Enter"},
                                                                {GLFW_KEY_TAB, "Tab"},
                                                                {GLFW_KEY_ESCAPE, "Esc"},
                                                                {GLFW_KEY_BACKSPACE, "Backspace"},
                                                                {GLFW_KEY_DELETE, "Delete"},
                                                                {GLFW_KEY_LEFT, "Left"},
                                                                {GLFW_KEY_RIGHT, "Right"},
                                                                {GLFW_KEY_UP, "Up"},
                                                                {GLFW_KEY_DOWN, "Down"},
                                                                {GLFW_KEY_PAGE_UP, "PageUp"},
                                                                {GLFW_KEY_PAGE_DOWN, "PageDown"},
                                                                {GLFW_KEY_HOME, "Home"},
                                                                {GLFW_KEY_END, "End"}}};
  const auto* found = std::ranges::find(kNames, key, &std::pair<int, const char*>::first);
  return found != kNames.end() ? found->second : "";
}

/// The letter on the key in the user's layout; or where that is not Latin, the one at its place on a US keyboard.
std::string letter_key_name(int key, int scancode) {
  if (key == GLFW_KEY_SPACE) return "Space";
  const char* name = glfwGetKeyName(key, scancode);
  if (name != nullptr && name[0] >= 'a' && name[0] <= 'z') return {static_cast<char>(std::toupper(name[0]))};
  const bool plain =
      (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) || (name != nullptr && name[0] != '\0' && name[1] != '\0');
  return plain && key > 0 && key < 128 ? std::string{static_cast<char>(key)} : "";
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() != GLFW_TRUE) refuse_window("there is no display to open a window on");
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(std::optional<glm::ivec2> size, std::optional<glm::ivec2> last_size) {
  const std::vector<Screen> screens = list_screens();
  windowed_size_ = size.value_or(last_size ? remembered_window_size(*last_size, screens, on_wayland())
                                           : default_window_size(screens, on_wayland()));
  if (GLFWmonitor* primary = glfwGetPrimaryMonitor()) {
    glfwGetMonitorWorkarea(primary, &windowed_corner_.x, &windowed_corner_.y, nullptr, nullptr);
    windowed_corner_ += glm::max((screens.front().work_size - windowed_size_) / 2, 0);
  }

  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_CENTER_CURSOR, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "warplife");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "warplife");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "warplife");  // The desktop finds warplife.desktop by it.
#endif
  handle_ = glfwCreateWindow(windowed_size_.x, windowed_size_.y, "warplife", nullptr, nullptr);
  if (handle_ == nullptr) refuse_window("the viewer needs OpenGL 3.3, which this display does not offer");
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "painter");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "painter");
  second_ = glfwCreateWindow(1, 1, "", nullptr, handle_);
  if (second_ == nullptr) refuse_window("the OpenGL driver will not make a second context");

  glfwMakeContextCurrent(handle_);
  if (gladLoadGL(glfwGetProcAddress) == 0) refuse_window("the OpenGL driver's functions cannot be loaded");
  // On Wayland, a swap that waits for the screen never returns while the window is hidden. Nothing tears there anyway.
  glfwSwapInterval(on_wayland() ? 0 : 1);
  if (on_wayland()) draw_interval_ = least_draw_interval(screens);
  const std::string_view renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  software_ = renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");

  cursors_ = {nullptr, glfwCreateStandardCursor(GLFW_CROSSHAIR_CURSOR), glfwCreateStandardCursor(GLFW_HAND_CURSOR),
              glfwCreateStandardCursor(GLFW_IBEAM_CURSOR)};
  finder_.emplace(handle_);
  listen();
}

Window::~Window() = default;

Window& Window::of(GLFWwindow* handle) { return *static_cast<Window*>(glfwGetWindowUserPointer(handle)); }

void Window::listen() {
  glfwSetWindowUserPointer(handle_, this);
  glfwSetKeyCallback(handle_, [](GLFWwindow* from, int key, int scancode, int action, int modifiers) {
    of(from).on_key(key, scancode, action, modifiers);
  });
  glfwSetCharCallback(handle_, [](GLFWwindow* from, unsigned letter) {
    of(from).events_.emplace_back(TextEvent{letter, of(from).repeating_, of(from).shifted_});
  });
  glfwSetCursorPosCallback(
      handle_, [](GLFWwindow* from, double x, double y) { of(from).events_.emplace_back(PointerEvent{Pixel(x, y)}); });
  glfwSetCursorEnterCallback(handle_, [](GLFWwindow* from, int entered) {
    if (entered == GLFW_FALSE) of(from).events_.emplace_back(PointerEvent{});
  });
  glfwSetMouseButtonCallback(handle_, [](GLFWwindow* from, int button, int action, int modifiers) {
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    of(from).events_.emplace_back(
        ButtonEvent{static_cast<Button>(button), action == GLFW_PRESS, modifiers_of(modifiers)});
  });
  glfwSetScrollCallback(handle_, [](GLFWwindow* from, double, double notches) {
    if (notches != 0) of(from).events_.emplace_back(WheelEvent{notches});
  });
  glfwSetDropCallback(handle_, [](GLFWwindow* from, int count, const char** paths) {
    for (int i = 0; i < count; ++i) of(from).events_.emplace_back(DropEvent{paths[i], count > 1});
  });
  glfwSetWindowCloseCallback(handle_, [](GLFWwindow* from) { of(from).events_.emplace_back(CloseEvent{}); });
  glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* from) { of(from).events_.emplace_back(ExposeEvent{}); });
}

void Window::on_key(int key, int scancode, int action, int modifiers) {
  if (action == GLFW_RELEASE) return;
  repeating_ = action == GLFW_REPEAT;
  shifted_ = (modifiers & GLFW_MOD_SHIFT) != 0;
  if ((modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return;
  std::string name = control_key_name(key);
  if (name.empty() && (modifiers & GLFW_MOD_CONTROL) != 0) name = letter_key_name(key, scancode);
  if (!name.empty()) events_.emplace_back(KeyEvent{std::move(name), modifiers_of(modifiers), repeating_});
}

// The pointer comes in screen coordinates, which on some HiDPI desktops are larger than pixels. To ask for a size is to
// wait for the X server. Done at each move, that would keep GLFW polling for as long as the mouse outran the server.
void Window::convert_pointer_to_pixels() {
  std::optional<Pixel> ratio;
  for (Event& event : events_) {
    auto* pointer = std::get_if<PointerEvent>(&event);
    if (pointer == nullptr || !pointer->at) continue;
    if (!ratio) {
      glm::ivec2 screen{};
      glfwGetWindowSize(handle_, &screen.x, &screen.y);
      ratio = Pixel(size()) / Pixel(glm::max(screen, 1));
    }
    pointer->at = *pointer->at * *ratio + 0.5;
  }
}

void Window::show(bool fullscreen) {
  glfwSetWindowSizeLimits(handle_, kLeastWindowWidth, kLeastWindowHeight, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowPos(handle_, windowed_corner_.x, windowed_corner_.y);
  glfwShowWindow(handle_);
  if (fullscreen && on_wayland() && list_screens().size() > 1) {
    // The desktop puts the window on a monitor only once it has a picture.
    constexpr double kMostWaitSeconds = 2;
    fullscreen_by_ = now() + kMostWaitSeconds;
  } else {
    set_fullscreen(fullscreen);
  }
}

void Window::hide() {
  set_fullscreen(false);  // GLFW will not hide a fullscreen window.
  glfwHideWindow(handle_);
}

std::vector<Event> Window::wait(std::optional<double> until) {
  if (fullscreen_by_) until = std::min(*fullscreen_by_, until.value_or(*fullscreen_by_));
  if (!until && events_.empty()) {
    glfwWaitEvents();
  } else if (const double left = until.value_or(0) - now(); left > 0 && events_.empty()) {
    glfwWaitEventsTimeout(left);
  } else {
    glfwPollEvents();
  }
  if (fullscreen_by_ && (finder_->monitor() != nullptr || now() >= *fullscreen_by_)) set_fullscreen(true);
  convert_pointer_to_pixels();
  return std::exchange(events_, {});
}

double Window::now() { return glfwGetTime(); }

glm::ivec2 Window::size() const {
  glm::ivec2 pixels{};
  glfwGetFramebufferSize(handle_, &pixels.x, &pixels.y);
  return pixels;
}

glm::ivec2 Window::windowed_size() const {
  glm::ivec2 size = windowed_size_;
  if (!fullscreen()) glfwGetWindowSize(handle_, &size.x, &size.y);
  return size;
}

double Window::scale() const {
  float across = 1;
  glfwGetWindowContentScale(handle_, &across, nullptr);
  return std::clamp(std::round(across * 4.0) / 4, 1.0, 4.0);
}

void Window::present() {
  finder_->follow_window();
  glfwSwapBuffers(handle_);
}

void Window::set_title(const std::string& title) {
  if (title != std::exchange(title_, title)) glfwSetWindowTitle(handle_, title.c_str());
}

void Window::set_cursor(Cursor cursor) {
  if (cursor != std::exchange(cursor_, cursor)) glfwSetCursor(handle_, cursors_[static_cast<std::size_t>(cursor)]);
}

void Window::use_second_context(bool use) { glfwMakeContextCurrent(use ? second_ : nullptr); }

std::string Window::clipboard() const {
  const char* text = glfwGetClipboardString(handle_);
  return text != nullptr ? text : "";
}

void Window::set_clipboard(const std::string& text) { glfwSetClipboardString(handle_, text.c_str()); }

bool Window::fullscreen() const { return glfwGetWindowMonitor(handle_) != nullptr; }

void Window::set_fullscreen(bool fullscreen) {
  fullscreen_by_.reset();
  if (fullscreen == this->fullscreen()) return;
  if (!fullscreen) {
    return glfwSetWindowMonitor(handle_, nullptr, windowed_corner_.x, windowed_corner_.y, windowed_size_.x,
                                windowed_size_.y, GLFW_DONT_CARE);
  }
  glfwGetWindowPos(handle_, &windowed_corner_.x, &windowed_corner_.y);
  glfwGetWindowSize(handle_, &windowed_size_.x, &windowed_size_.y);
  GLFWmonitor* monitor = finder_->monitor();
  if (monitor == nullptr) monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) return;
  glfwSetWindowMonitor(handle_, monitor, 0, 0, mode->width, mode->height,
                       mode->refreshRate > 0 ? mode->refreshRate : GLFW_DONT_CARE);
}

void Window::wake() { glfwPostEmptyEvent(); }

}  // namespace wl

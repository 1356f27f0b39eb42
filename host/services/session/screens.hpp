// What the window needs to know of the monitors: how large to open, and how often to draw.
#pragma once

#include <glm/vec2.hpp>
#include <span>

namespace wl {

inline constexpr int kLeastWindowWidth = 320;
inline constexpr int kLeastWindowHeight = 240;
inline constexpr int kMostWindowSide = 16000;

struct Screen {
  glm::ivec2 work_size{};  ///< In pixels, without the desktop's own bars.
  double scale = 1;        ///< Pixels to a pixel of an ordinary screen.
  int refresh_rate = 0;    ///< In hertz; 0 if unknown.
};

/// The size of a window that the user has given none. The first screen is the primary one.
///
/// On X11 the window opens there, and its size is in pixels. On Wayland the desktop chooses the screen and multiplies
/// the size by that screen's scale, so the result must suit them all.
glm::ivec2 default_window_size(std::span<const Screen> screens, bool wayland);
/// The size that the window had last time, or as much of it as the screens now have room for.
glm::ivec2 remembered_window_size(glm::ivec2 size, std::span<const Screen> screens, bool wayland);

/// The seconds to leave between pictures where the display does not set the pace: half a refresh of the fastest screen,
/// so that no refresh goes without a new one.
double least_draw_interval(std::span<const Screen> screens);

}  // namespace wl

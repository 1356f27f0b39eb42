#include "host/services/session/screens.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <optional>

namespace wl {
namespace {

glm::ivec2 room_for_window(std::span<const Screen> screens, bool wayland) {
  std::optional<glm::ivec2> room;
  for (const Screen& screen : screens) {
    const glm::ivec2 size(glm::dvec2(screen.work_size) / (wayland ? screen.scale : 1.0));
    room = glm::min(size, room.value_or(size));
    if (!wayland) break;
  }
  return room.value_or(glm::ivec2(1600, 1000));
}

}  // namespace

glm::ivec2 default_window_size(std::span<const Screen> screens, bool wayland) {
  return glm::max(room_for_window(screens, wayland) * 4 / 5, 320);
}

glm::ivec2 remembered_window_size(glm::ivec2 size, std::span<const Screen> screens, bool wayland) {
  return glm::max(glm::min(size, room_for_window(screens, wayland)), {kLeastWindowWidth, kLeastWindowHeight});
}

double least_draw_interval(std::span<const Screen> screens) {
  int fastest = 60;
  for (const Screen& screen : screens) fastest = std::max(fastest, screen.refresh_rate);
  return 0.5 / fastest;
}

}  // namespace wl

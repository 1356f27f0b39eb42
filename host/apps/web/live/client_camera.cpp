#include "host/apps/web/live/client_camera.hpp"

#include <cmath>
#include <utility>

#include "host/services/session/frame_painter.hpp"

namespace wl::live {

void ClientCamera::aim(const Census& census, const Grid& grid, Tiling tiling) {
  const double closest = std::log2(20);  // Pixels to a cell, as in the viewer.
  camera.set_tiling(tiling);
  if (std::exchange(fits, false)) {
    camera.fit(subject.value_or(subject_of(census, grid)), room, closest);
    moved = true;
  } else if (follows && census.bounds) {
    camera.follow(*census.bounds, room, closest);
  }
}

}  // namespace wl::live

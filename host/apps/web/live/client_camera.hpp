#pragma once

#include <cstdint>
#include <optional>

#include "host/model/pattern/cell_source.hpp"
#include "host/model/rules/grid.hpp"
#include "host/services/session/camera.hpp"

namespace wl::live {

/// A client's last `view`, and where fitting and following have taken it since.
struct ClientCamera {
  std::int64_t serial = 0;
  Camera camera;
  bool fits = false;  ///< Whether it is still to be fitted.
  bool follows = false;
  std::optional<BigRect> subject;  ///< What to fit, in place of the pattern.
  PixelBox room;                   ///< The part of the screen that no panel covers.
  bool moved = false;              ///< Whether the server has placed it.

  /// Fits or follows a board as it is now.
  void aim(const Census& census, const Grid& grid, Tiling tiling);
};

}  // namespace wl::live

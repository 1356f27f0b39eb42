#pragma once

#include <optional>

#include "host/services/session/activity.hpp"
#include "viewer/render/gl.hpp"

namespace wl {

/// The heat of each sample, for the view of activity. It is made from textures of shades alone, so it asks nothing more
/// of the board, and copies nothing to the host.
class ActivityMap {
 public:
  ActivityMap();

  /// Takes the next frame. Draws with the framebuffer and the vertex array that are bound.
  void measure(const Frame& frame, GLuint shades);
  /// Forgets the frames so far, and frees the textures.
  void clear();

  /// Its green is the heat.
  [[nodiscard]] GLuint texture() const { return heat_.name(); }
  /// The samples that may have any.
  [[nodiscard]] const Rect& used() const { return used_; }

 private:
  ShaderVariants programs_;
  Texture heat_;
  Texture earlier_heat_;
  std::optional<Frame> last_;
  Rect used_;
};

}  // namespace wl

#pragma once

#include <optional>

#include "host/io/images/state_colours.hpp"
#include "host/services/session/session.hpp"
#include "host/services/session/trails.hpp"
#include "viewer/render/activity_map.hpp"
#include "viewer/render/gl.hpp"

namespace wl {

/// Draws the board in two passes. A new frame's shades are coloured once, and the colours are then drawn under
/// whatever the camera has become, so that panning and zooming never wait for a paint.
class BoardRenderer {
 public:
  BoardRenderer();

  void colour(const Frame& frame, GLuint shades, const Looks& looks);
  /// Fills the window.
  void draw(const Camera& camera, const Looks& looks);

 private:
  struct Coloured {
    View view;
    Grid grid;
    Rect used;  ///< The samples that may differ from the background.
  };

  void draw_hexagons(const Camera& camera, const Looks& looks);

  ShaderVariants colour_programs_;
  ShaderVariants board_programs_;
  ShaderVariants hexagon_programs_;
  GlName no_vertices_{glGenVertexArrays, glDeleteVertexArrays};
  GlName target_{glGenFramebuffers, glDeleteFramebuffers};
  Texture palette_;
  Texture colours_;
  Texture earlier_colours_;
  std::optional<Coloured> last_;
  RuleColours rule_colours_;
  Trails trails_;
  ActivityMap activity_;
};

}  // namespace wl

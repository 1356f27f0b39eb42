#pragma once

#include <memory>
#include <vector>

#include "viewer/panels/widgets.hpp"

namespace wl {

/// What is drawn over the board and moves with it: tiles, the selection, the pen, floating cells and their ghost.
class Overlays {
 public:
  void draw(const Ui& ui);

 private:
  /// A silhouette as a texture, which is made again only when it or its colours change.
  class SilhouetteTexture {
   public:
    /// `inks` has a colour for each state.
    void draw(const Camera& camera, std::shared_ptr<const Silhouette> picture, Point corner, std::vector<ImU32> inks,
              float opacity = 1);

   private:
    std::shared_ptr<const Silhouette> picture_;
    std::vector<ImU32> inks_;
    Texture texture_;
  };

  /// With their ghost.
  void draw_floating(const Ui& ui, const PlacedFloating& floating);
  void release_textures();

  SilhouetteTexture floating_;
  SilhouetteTexture ghost_;
};

}  // namespace wl

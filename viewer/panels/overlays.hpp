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
    void release() { *this = {}; }

   private:
    std::shared_ptr<const Silhouette> picture_;
    std::vector<ImU32> inks_;
    Texture texture_;
  };

  void draw_floating(const Ui& ui, const PlacedFloating& floating);
  void draw_ghost(const Ui& ui, const std::shared_ptr<const GhostPicture>& ghost, float opacity);

  SilhouetteTexture floating_;
  SilhouetteTexture ghost_;
};

}  // namespace wl

#pragma once

#include <memory>
#include <vector>

#include "viewer/panels/widgets.hpp"

namespace wl {

glm::ivec2 minimap_size(const Style& style);

/// The whole pattern, with the part that is on the screen marked. A click or a drag moves the view.
class Minimap {
 public:
  /// Needs a frame.
  void draw(const Ui& ui);

 private:
  void develop(const std::shared_ptr<const Overview>& overview, const Palette& palette, int states);

  std::shared_ptr<const Overview> overview_;  // What `texture_` holds.
  Palette palette_{};
  Shading shading_;
  Texture texture_;
};

}  // namespace wl

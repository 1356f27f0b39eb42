#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "host/services/session/thumbnail.hpp"
#include "viewer/panels/widgets.hpp"

namespace wl {

/// Draws thumbnails, and keeps the textures of those that were drawn lately. A panel or a form holds one.
class Thumbnails {
 public:
  /// Into the current window, as a rounded tile in the board's colours. It takes no room in the layout and no input.
  /// With no thumbnail the tile is empty.
  void draw(const Ui& ui, const std::shared_ptr<const Thumbnail>& thumbnail, ImVec2 corner, ImVec2 size);

 private:
  struct Developed {
    const Theme* theme = nullptr;
    Texture texture;
    int frame = 0;  ///< ImGui's count when it was last drawn.
  };

  std::map<std::tuple<std::shared_ptr<const Thumbnail>, int, int>, Developed> developed_;
};

}  // namespace wl

#pragma once

#include "viewer/panels/widgets.hpp"

namespace wl {

/// Messages, and the job that is keeping the user waiting.
class Messages {
 public:
  /// They keep clear of the tabs, and of a heading that ends at `heading_right`. Where that would take them out of the
  /// `room` between the panels, they cover the counters rather than any button.
  void draw(const Ui& ui, const PixelBox& room, float heading_right, float tabs_bottom);

 private:
  float height_ = 0;  // Of them all, in the last frame.
};

}  // namespace wl

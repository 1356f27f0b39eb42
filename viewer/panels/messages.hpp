#pragma once

#include "viewer/panels/widgets.hpp"

namespace wl {

/// Messages, and the job that is keeping the user waiting. They keep clear of a heading that ends at `heading_right`.
void draw_notices(const Ui& ui, float heading_right, float tabs_bottom);

}  // namespace wl

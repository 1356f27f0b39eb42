#pragma once

#include "viewer/panels/widgets.hpp"

namespace wl {

/// The line along the bottom of the window. It leaves out what it has no room for. Needs a frame.
void draw_status_line(const Ui& ui);

}  // namespace wl

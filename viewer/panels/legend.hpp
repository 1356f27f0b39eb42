#pragma once

#include "viewer/panels/widgets.hpp"

namespace wl {

/// The width that `draw_legend` takes in the current font. 0 where each colour is simply a cell's, and needs none.
float legend_width(const Ui& ui);

/// What the board's colours mean, on one line. A click changes between density and activity. Needs a frame.
void draw_legend(const Ui& ui);

}  // namespace wl

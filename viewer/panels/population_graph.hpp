#pragma once

#include "viewer/panels/widgets.hpp"

namespace wl {

// These draw into the box at `corner`, take no input, and need a frame.

/// The population over the frame's span of time, fainter past the x of `present`. Its least and its greatest value are
/// written to the left of the box.
void draw_population_graph(const Ui& ui, ImVec2 corner, ImVec2 size, float present, bool logarithmic);

/// Marks a generation, and gives its values. They are written within the box, so that they cover no button.
void draw_graph_reading(const Ui& ui, ImVec2 corner, ImVec2 size, const BigInt& generation);

}  // namespace wl

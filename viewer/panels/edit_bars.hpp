// What can be done to a paste, to the selection, or with the pen. There is a bar only while one of those applies.
#pragma once

#include "viewer/panels/widgets.hpp"

namespace wl {

bool has_edit_bar(Session& session);

/// Call it after the other panels. Returns whether its menu is open.
bool draw_edit_bar(const Ui& ui, bool close_menu);

}  // namespace wl

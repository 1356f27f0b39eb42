// The tabs. None of this shows while there is only one.
#pragma once

#include "viewer/panels/dialogs.hpp"

namespace wl {

/// Along the top of the window, between `left` and `right`, with as many tabs as fit. Returns its lower edge, or 0 if
/// it is not shown.
float draw_tab_strip(const Ui& ui, float left, float right);

/// "2/3", on the current line. It opens the list of tabs, which is all that a narrow window has room for.
void draw_tab_count(const Ui& ui);

std::unique_ptr<Form> make_tab_list_form(const Ui& ui);

}  // namespace wl

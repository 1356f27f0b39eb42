#pragma once

#include "viewer/panels/dialogs.hpp"

namespace wl {

/// Edits the pattern's name, author and comments.
std::unique_ptr<Form> make_notes_form(const Ui& ui);

}  // namespace wl

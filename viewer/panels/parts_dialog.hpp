#pragma once

#include "viewer/panels/dialogs.hpp"

namespace wl {

/// The palette of parts.
std::unique_ptr<Form> make_parts_form();
/// Asks for the name under which the selection becomes a part.
std::unique_ptr<Form> make_part_name_form();

}  // namespace wl

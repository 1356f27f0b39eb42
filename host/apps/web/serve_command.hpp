#pragma once

#include "host/apps/cli/command.hpp"

namespace wl {

Command serve_command();

}  // namespace wl

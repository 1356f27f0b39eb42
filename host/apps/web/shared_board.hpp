#pragma once

#include "host/apps/cli/team.hpp"
#include "host/apps/web/live/live.hpp"

namespace wl {

/// Shows a board that the members of `team` share, between two advances. All call it, and only the leader has a `job`.
void show_shared_board(Team& team, const Backend& board, LiveJob* job);

}  // namespace wl

#pragma once

#include "host/apps/cli/team.hpp"
#include "host/apps/web/live/live.hpp"

namespace wl {

/// Lends a board that the members of `team` share to `use`, between two advances. All call it, and the leader alone
/// runs `use`, which must not throw.
void lend_shared_board(Team& team, const Backend& board, const std::function<void(JobBoard&)>& use);

}  // namespace wl

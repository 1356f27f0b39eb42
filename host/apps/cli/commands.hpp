// The subcommands. To add one, declare it here and list it in host/apps/warplife/main.cpp.
#pragma once

#include "host/apps/cli/command.hpp"
#include "host/apps/cli/job_display.hpp"
#include "host/apps/cli/team.hpp"

namespace wl {

/// `team` and `display` must outlive the command.
Command run_command(Team& team, JobDisplay& display);
Command search_command(Team& team, JobDisplay& display);
Command identify_command();
Command census_command();
Command doctor_command();
Command patterns_command();

}  // namespace wl

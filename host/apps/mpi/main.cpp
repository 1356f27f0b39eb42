#include "host/apps/bench/bench_command.hpp"
#include "host/apps/cli/commands.hpp"
#include "host/apps/mpi/mpi_team.hpp"
#include "host/apps/web/job_server.hpp"

int main(int argc, char** argv) {
  const wl::MpiSession session;
  wl::Ranks ranks(session);
  wl::MpiTeam team(ranks);
  wl::JobServer server(team);
  wl::Command run = team.adopt(server.adopt(wl::run_command(team, server)));
  run.examples = {"--soup 65536x65536 --grid torus -g 10000 --checkpoint run.wlife --checkpoint-every 10m",
                  "run.wlife -g 1000 --snapshot frame-{}.png --every 100 --board 0"};
  return wl::run_program(
      {.name = "warplife-mpi",
       .summary =
           "One Game of Life board, or one soup search, across many GPUs and machines; start it with mpirun or srun",
       .commands = {run, team.adopt(server.adopt(wl::search_command(team, server))),
                    team.adopt(wl::bench_command(team))},
       .silent = !ranks.leads()},
      argc, argv);
}

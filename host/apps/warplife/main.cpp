#include "host/apps/bench/bench_command.hpp"
#include "host/apps/cli/commands.hpp"
#include "host/apps/cli/view_command.hpp"
#include "host/apps/web/job_server.hpp"
#include "host/apps/web/serve_command.hpp"

int main(int argc, char** argv) {
  wl::Team alone;
  wl::JobServer server(alone);
  return wl::run_program({.name = "warplife",
                          .summary = "A fast, exact Game of Life engine",
                          .commands =
                              {
                                  wl::view_command(),
                                  wl::serve_command(),
                                  server.adopt(wl::run_command(alone, server)),
                                  wl::identify_command(),
                                  wl::census_command(),
                                  server.adopt(wl::search_command(alone, server)),
                                  wl::bench_command(alone),
                                  wl::doctor_command(),
                                  wl::patterns_command(),
                              }},
                         argc, argv);
}

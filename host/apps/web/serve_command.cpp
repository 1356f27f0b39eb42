// `serve`: a board that browsers run and edit, until a signal ends it.
#include "host/apps/web/serve_command.hpp"

#include <condition_variable>
#include <mutex>

#include "host/apps/cli/board_options.hpp"
#include "host/apps/cli/interrupt.hpp"
#include "host/apps/web/server.hpp"

namespace wl {
namespace {

struct ServeSettings {
  BoardRequest board;
  BackendOptions backend;
  ServerSettings server;
  bool paused = false;
};

int serve_board(const ServeSettings& settings, const Console& console) {
  WebServer server(settings.server, true);
  std::unique_ptr<Live> board = make_live_board(settings.board, settings.backend, settings.paused,
                                                [&console](const std::string& warning) { console.warn(warning); });
  const InterruptWatch interrupts;
  server.start(std::move(board), console);
  console.result(server.json(), "");

  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, interrupts.token(), [] { return false; });
  return InterruptWatch::exit_status();
}

}  // namespace

Command serve_command() {
  const auto settings = std::make_shared<ServeSettings>();
  std::vector<Option> options;
  add_board_options(options, settings->board);
  options.push_back(
      {"--paused", "", "Start paused", [&paused = settings->paused](const std::string&) { paused = true; }});
  add_server_options(options, settings->server);
  add_backend_options(options, settings->backend);
  return {.name = "serve",
          .summary = "Show a board in a web browser, where it can be run and edited",
          .examples = {"gosper-gun", "--soup 4096x4096 --grid torus --paused --port 9000"},
          .options = std::move(options),
          .run = [settings](const Console& console) { return serve_board(*settings, console); }};
}

}  // namespace wl

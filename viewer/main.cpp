// warplife-view, which `warplife view` hands over to.
#include <unistd.h>

#include <cstdlib>
#include <future>

#include "host/apps/cli/board_options.hpp"
#include "host/base/error.hpp"
#include "host/engines/cuda/gl_interop.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/session/folder.hpp"
#include "host/services/session/gpu_choice.hpp"
#include "viewer/window/app.hpp"

namespace wl {
namespace {

constexpr const char* kShowcasePattern = "breeder";

struct ViewSettings {
  BoardRequest request;
  BackendOptions backend;
  std::optional<bool> fullscreen;
  bool paused = false;
  bool json = false;
  std::optional<glm::ivec2> size;
  std::optional<double> scale;
  const Theme* theme = nullptr;
};

/// Whether a file manager started the program, so that nobody would see its standard error.
bool started_from_desktop() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  return isatty(STDERR_FILENO) == 0 &&
         (is_set("DESKTOP_STARTUP_ID") || is_set("XDG_ACTIVATION_TOKEN") || is_set("GIO_LAUNCHED_DESKTOP_FILE"));
}

/// On a thread of its own, because the first board starts the workers and they take their priority from it.
Document first_document(const BoardRequest& request, const BackendOptions& options) {
  const auto open = [&] {
    give_way_to_the_window();
    return Document(request, options);
  };
  return std::async(std::launch::async, open).get();
}

/// Only what the user does to the window is remembered, so that a flag holds for one start.
void show_until_quit(App& app, Window& window, bool fullscreen) {
  const glm::ivec2 size = window.windowed_size();
  window.show(fullscreen);
  app.run();
  Settings& remembered = app.session().settings();
  if (window.fullscreen() != fullscreen) remembered.fullscreen = window.fullscreen();
  if (window.windowed_size() != size) remembered.window_size = window.windowed_size();
  window.hide();
}

int view(ViewSettings settings) {
  const UserFiles files = UserFiles::from_environment();
  Window window(settings.size, read_settings(files.settings).window_size);
  settings.backend = with_viewer_gpu(settings.backend, [] {
    return MachineGpus{.usable = cuda_status().devices, .display = cuda_device_of_gl_context()};
  });
  BoardRequest& request = settings.request;
  if (is_rule_file_name(request.pattern) && request.rule.empty()) request.rule = std::exchange(request.pattern, {});
  const bool no_cells = !request.has_cells();
  const bool showcase = no_cells && request.rule.empty() && request.grid.empty();
  if (showcase) request.pattern = kShowcasePattern;

  const bool open_in_window = !showcase && started_from_desktop();
  App app(
      window,
      first_document(open_in_window ? BoardRequest{.rule_folders = request.rule_folders} : request, settings.backend),
      settings.scale, files);
  Session& session = app.session();
  if (open_in_window) session.open(request);
  if (settings.theme != nullptr) session.set_theme(*settings.theme);
  session.set_following(showcase);
  if (no_cells && !showcase) {
    session.perform(Action::DrawTool);
  } else if (!settings.paused) {
    session.playback().run();
  }
  session.restore_tabs(showcase);
  show_until_quit(app, window, settings.fullscreen.value_or(!settings.size && session.settings().fullscreen));
  session.finish();
  if (const std::optional<Frame>& last = session.frame()) {
    Console{.json = settings.json}.result(Json::object({{"generation", last->generation},
                                                        {"population", last->census.population},
                                                        {"rule", rule_string(last->rule, last->grid)},
                                                        {"backend", engine_info(last->backend).name},
                                                        {"painting", last->route}}),
                                          "");
  }

  // All that had to be saved has been. Ending here spares the user the wait for work that cannot be
  // interrupted, such as reading a huge file.
  if (!session.settled()) std::_Exit(0);
  return 0;
}

Command viewer_command(ViewSettings& settings) {
  Command command{.summary = "Watch, explore and edit a board in a window. Press ? there for the keys.",
                  .examples = {"gosper-gun", "--soup 32768x32768 --grid torus", "pattern.rle --windowed --paused"},
                  .run = [&settings](const Console&) { return view(settings); }};
  add_board_options(command.options, settings.request);
  command.options.insert(
      command.options.end(),
      {{"--windowed", "", "Start in a window, not fullscreen",
        [&](const std::string&) { settings.fullscreen = false; }},
       {"--fullscreen", "", "Start fullscreen, even if the window was not last time",
        [&](const std::string&) { settings.fullscreen = true; }},
       {"--paused", "", "Do not start running", [&](const std::string&) { settings.paused = true; }},
       {"--json", "", "On quitting, print the generation, population, rule, back end and way of painting as JSON",
        [&](const std::string&) { settings.json = true; }},
       {"--size", "WxH", "Start in a window of this size",
        [&](const std::string& text) {
          const Size size = parse_size(text);
          if (size.width < kLeastWindowWidth || size.height < kLeastWindowHeight ||
              std::max(size.width, size.height) > kMostWindowSide) {
            throw InputError("a window is from 320x240 to 16000x16000");
          }
          settings.size = glm::ivec2(size.width, size.height);
        }},
       {"--theme", theme_choices(), "The colours",
        [&](const std::string& name) { settings.theme = &find_theme(name); }},
       {"--ui-scale", "PERCENT", "The size of the panels (default: the desktop's)", [&](const std::string& text) {
          settings.scale = static_cast<double>(parse_count_between(text, 75, 400)) / 100;
        }}});
  add_backend_options(command.options, settings.backend);
  return command;
}

}  // namespace
}  // namespace wl

int main(int argc, char** argv) {
  wl::ViewSettings settings;
  const wl::Command command = wl::viewer_command(settings);
  return wl::run_program({"warplife-view", command.summary, {command}}, argc, argv);
}

#include "tests/viewer/desk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <utility>

// Last, because of its macros.
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace wl {
namespace {

void require(bool condition, const std::string& problem) {
  if (!condition) throw std::runtime_error(problem);
}

}  // namespace

struct Desk::Connection {
  explicit Connection(const std::string& name) : display(XOpenDisplay(name.c_str())) {
    require(display != nullptr, "cannot connect to Xvfb");
    // A window can change size, or go, between two requests. The request then fails, and is tried again.
    XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
  }
  ~Connection() { XCloseDisplay(display); }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  [[nodiscard]] Atom atom(const char* name) const { return XInternAtom(display, name, False); }
  [[nodiscard]] Window root() const { return DefaultRootWindow(display); }

  [[nodiscard]] std::string property(Window of, const char* name) const {
    Atom type = 0;
    int bits = 0;
    unsigned long count = 0;
    unsigned long left = 0;
    unsigned char* data = nullptr;
    XGetWindowProperty(display, of, atom(name), 0, 4096, False, AnyPropertyType, &type, &bits, &count, &left, &data);
    if (data == nullptr) return {};
    std::string bytes(reinterpret_cast<char*>(data), count * (bits == 32 ? sizeof(long) : 1));
    XFree(data);
    return bytes;
  }

  void tell_window(const char* message, const std::array<long, 5>& words) const {
    XEvent event{};
    event.xclient = {.type = ClientMessage, .window = window, .message_type = atom(message), .format = 32};
    std::ranges::copy(words, std::begin(event.xclient.data.l));
    XSendEvent(display, window, False, NoEventMask, &event);
  }

  Display* display;
  Window window = 0;
};

Rect Screenshot::box_of(const std::function<bool(Rgb)>& test, const Rect& area) const {
  const Rect within = area.clipped({0, 0, width, height});
  Rect box;
  for (std::int64_t y = within.top; y < within.bottom; ++y) {
    for (std::int64_t x = within.left; x < within.right; ++x) {
      if (test(at({x, y}))) box = box.joined(Rect::at({x, y}, 1, 1));
    }
  }
  return box;
}

Desk::Desk() {
  server_ = std::make_unique<Process>(
      folder_,
      fmt::format("exec Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 {}x{}x24 3>.display", kWidth, kHeight));
  require(eventually([&] { return folder_.read(".display").ends_with('\n'); }), "Xvfb did not start");
  display_ = fmt::format(":{}", std::stoi(folder_.read(".display")));
  connection_ = std::make_unique<Connection>(display_);
  // A slow machine can part a key's press from its release by long enough for the key to repeat.
  XAutoRepeatOff(connection_->display);
  XSync(connection_->display, False);
  folder_.write(".openbox.xml", R"(<openbox_config xmlns="http://openbox.org/3.4/rc"><applications>
      <application class="*"><decor>no</decor><focus>yes</focus></application></applications>
      <mouse><context name="Root"><mousebind button="Left" action="Press"><action name="Focus"/></mousebind></context></mouse>
      </openbox_config>)");
  manager_ = std::make_unique<Process>(
      folder_, on_display("HOME=$PWD exec openbox --sm-disable --config-file .openbox.xml --startup 'touch .managed'"));
  require(eventually([&] { return std::filesystem::exists(folder_ / ".managed"); }), "openbox did not start");
}

Desk::~Desk() {
  viewer_.reset();
  clipboard_owner_.reset();
  manager_.reset();
  connection_.reset();
  server_->signal(SIGTERM);  // So that it removes its socket.
  server_->wait();
}

std::string Desk::on_display(const std::string& command) const {
  // Mesa keeps memory until the process ends, which the leak checker would report.
  return fmt::format(
      "unset WAYLAND_DISPLAY XMODIFIERS DESKTOP_STARTUP_ID XDG_ACTIVATION_TOKEN GIO_LAUNCHED_DESKTOP_FILE; "
      "export XDG_CONFIG_HOME=$PWD/.config XDG_DATA_HOME=$PWD/.data XDG_STATE_HOME=$PWD/.state; "
      "export DISPLAY={} LIBGL_ALWAYS_SOFTWARE=1 MESA_SHADER_CACHE_DIR='{}' ASAN_OPTIONS=detect_leaks=0; {}",
      display_, WARPLIFE_SHADER_CACHE, command);
}

Finished Desk::run(const std::string& command) const { return shell(folder_, on_display(command)); }

void Desk::start(const std::string& command) {
  viewer_ = std::make_unique<Process>(folder_, on_display("echo $$ >.pid; exec env " + command));
  const bool ready = eventually([&] {
    const std::string active = connection_->property(connection_->root(), "_NET_ACTIVE_WINDOW");
    if (active.size() < sizeof(Window)) return false;
    std::memcpy(&connection_->window, active.data(), sizeof(Window));
    return title().find("generation") != std::string::npos;
  });
  if (ready) return;
  viewer_->signal(SIGKILL);
  throw std::runtime_error("the viewer did not start: " + std::exchange(viewer_, nullptr)->wait().err);
}

Finished Desk::wait_for_exit() {
  if (!eventually([&] { return title().empty(); })) viewer_->signal(SIGKILL);
  return std::exchange(viewer_, nullptr)->wait();
}

void Desk::send(const std::string& commands) const {
  const Finished finished = run("xdotool " + commands);
  require(finished.status == 0, finished.err);
}

void Desk::send_at_once(const std::string& commands) const {
  viewer_->signal(SIGSTOP);
  send(commands);
  viewer_->signal(SIGCONT);
}

std::string Desk::move_to(Point place) const {
  int x = 0;
  int y = 0;
  Window child = 0;
  XTranslateCoordinates(connection_->display, connection_->window, connection_->root(), static_cast<int>(place.x),
                        static_cast<int>(place.y), &x, &y, &child);
  return fmt::format(" mousemove {} {} ", x, y);
}

void Desk::resize(int width, int height) const {
  send(fmt::format("windowsize {} {} {}", connection_->window, width, height));
}

void Desk::drop(const std::vector<std::string>& paths, const std::string& commands) const {
  const Connection& x = *connection_;
  const Window source = XCreateSimpleWindow(x.display, x.root(), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(x.display, x.atom("XdndSelection"), source, CurrentTime);
  const auto from = static_cast<long>(source);
  constexpr long kVersion = 5L << 24;
  x.tell_window("XdndEnter", {from, kVersion, static_cast<long>(x.atom("text/uri-list"))});
  x.tell_window("XdndDrop", {from});

  XEvent asked{};
  require(eventually([&] { return XCheckTypedEvent(x.display, SelectionRequest, &asked) != 0; }),
          "the viewer did not ask what was dropped");
  const XSelectionRequestEvent& request = asked.xselectionrequest;
  std::string list;
  for (const std::string& path : paths) list += fmt::format("file://{}\r\n", path);
  XChangeProperty(x.display, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
  XEvent answer{};
  answer.xselection = {.type = SelectionNotify,
                       .requestor = request.requestor,
                       .selection = request.selection,
                       .target = request.target,
                       .property = request.property};
  viewer_->signal(SIGSTOP);
  XSendEvent(x.display, request.requestor, False, NoEventMask, &answer);
  XSync(x.display, False);
  if (!commands.empty()) send(commands);
  viewer_->signal(SIGCONT);
}

void Desk::set_clipboard(const std::string& text) {
  folder_.write(".clipboard", text);
  clipboard_owner_ =
      std::make_unique<Process>(folder_, on_display("exec xclip -quiet -selection clipboard .clipboard"));
  require(eventually([&] { return clipboard() == text; }), "xclip did not take the clipboard");
}

std::string Desk::clipboard() const { return run("timeout 20 xclip -selection clipboard -o").out; }

std::string Desk::title() const { return connection_->property(connection_->window, "_NET_WM_NAME"); }

Screenshot Desk::screenshot() const {
  XWindowAttributes window{};
  XImage* image = nullptr;
  const auto grab = [&] {
    if (XGetWindowAttributes(connection_->display, connection_->window, &window) == 0) return false;
    image = XGetImage(connection_->display, connection_->window, 0, 0, window.width, window.height, AllPlanes, ZPixmap);
    return image != nullptr;
  };
  require(eventually(grab), "cannot read the viewer's window");
  Screenshot shot{window.width, window.height};
  shot.pixels.reserve(static_cast<std::size_t>(shot.width) * shot.height);
  for (int y = 0; y < shot.height; ++y) {
    for (int x = 0; x < shot.width; ++x) shot.pixels.push_back(Rgb::hex(XGetPixel(image, x, y)));
  }
  XDestroyImage(image);
  return shot;
}

long Desk::wakings() const {
  long total = 0;
  const std::string tasks = fmt::format("/proc/{}/task", std::stoi(folder_.read(".pid")));
  for (const auto& task : std::filesystem::directory_iterator(tasks)) {
    std::ifstream status(task.path() / "status");
    for (std::string line; std::getline(status, line);) {
      if (line.find("ctxt_switches:") != std::string::npos) total += std::stol(line.substr(line.find(':') + 1));
    }
  }
  return total;
}

std::string Desk::post_mortem(const std::string& picture) {
  if (!viewer_) return "no viewer is running";
  std::ostringstream report;
  report << "title: " << title() << "\nscreen: " << picture << '\n'
         << run(fmt::format("ffmpeg -v error -y -f x11grab -i $DISPLAY -frames:v 1 '{}'", picture)).err;
  viewer_->signal(SIGKILL);
  report << std::exchange(viewer_, nullptr)->wait();
  return report.str();
}

}  // namespace wl

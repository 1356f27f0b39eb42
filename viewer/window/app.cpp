#include "viewer/window/app.hpp"

#include <algorithm>
#include <cctype>
#include <glm/geometric.hpp>

namespace wl {

App::App(Window& window, Document document, std::optional<double> scale, const UserFiles& files)
    : window_(window),
      scale_(scale),
      target_([&window](bool use) { window.use_second_context(use); }),
      session_(std::move(document), window, target_, files),
      gui_(session_) {}

void App::run() {
  // Most changes bring a new frame a moment later, and drawing at once would delay it by a whole refresh. So drawing
  // waits briefly, with two exceptions: a moving camera needs no new frame, and software OpenGL colours a frame so
  // slowly that it is better to show the response to the input first.
  constexpr double kWaitForFrameSeconds = 0.005;
  std::optional<double> draw_at;
  double earliest_draw = 0;
  glm::ivec2 drawn_size{};
  for (std::vector<Event> events; true;) {
    bool changed = fit_to_window();
    changed |= handle_events(std::move(events));
    changed |= fit_to_window();

    const double now = Window::now();
    changed |= session_.tick(now, [&](const Frame& frame) {
      target_.read([&](GLuint shades) { board_.colour(frame, shades, session_.looks()); });
      draw_at = now;
    });
    if (session_.quitting()) return;
    if (changed && !draw_at) draw_at = window_.software() || session_.moving() ? now : now + kWaitForFrameSeconds;
    if (draw_at) draw_at = std::max(*draw_at, earliest_draw);
    if (draw_at && now >= *draw_at) {
      draw_at.reset();
      earliest_draw = now + window_.draw_interval();
      // Some drivers give the back buffer its new size only when it is swapped, so a new size is drawn twice.
      if (const glm::ivec2 size = session_.camera().size(); size != std::exchange(drawn_size, size)) draw_at = now;
      draw();
      if (window_.software()) session_.set_display_cost(Window::now() - now);
    }
    window_.set_title(session_.title());
    const bool releases = !held_.empty() && takes_events();
    const std::optional<double> tick_at = releases ? now : session_.next_tick();
    events = window_.wait(draw_at && tick_at ? std::min(draw_at, tick_at) : std::max(draw_at, tick_at));
  }
}

bool App::fit_to_window() {
  const glm::ivec2 size = window_.size();
  return size.x > 0 && size.y > 0 && gui_.resize(size, scale_.value_or(window_.scale()));
}

bool App::takes_events() const {
  if (!session_.defers_input()) return true;
  const auto is_escape = [](const Event& event) {
    const auto* key = std::get_if<KeyEvent>(&event);
    return key != nullptr && key->name == "Esc";
  };
  return session_.slow_job() != nullptr && std::ranges::any_of(held_, is_escape);
}

bool App::offer_to_panels(const Event& event) {
  if (const auto* pointer = std::get_if<PointerEvent>(&event)) gui_.point(pointer->at);
  const auto* button = std::get_if<ButtonEvent>(&event);
  if (button != nullptr) gui_.click(*button);
  return button != nullptr && button->down;
}

bool App::handle_events(std::vector<Event> events) {
  handling_since_ = Window::now();
  gui_.set_time(handling_since_);
  const bool announced = session_.defers_input() && session_.slow_job() != nullptr;
  const bool waited = announced || !held_.empty();
  for (Event& event : events) {
    if (!announced || !offer_to_panels(event)) held_.push_back(std::move(event));
  }
  if (waited && takes_events()) {
    on(PointerEvent{pointer_});  // Where it was before the events that are held.
    gui_.update();               // The job may have opened a dialog.
  }
  const std::size_t count = held_.size();
  for (; !held_.empty() && takes_events(); held_.pop_front()) handle(held_.front());
  return held_.size() != count || (announced && !events.empty());
}

void App::handle(const Event& event) {
  std::visit([this](const auto& kind) { on(kind); }, event);
}

/// Tells the session where the pointer is, unless the panels have it.
void App::aim() {
  if (session_.dragging() && !pointer_) return;
  session_.point(session_.dragging() || !gui_.has_pointer() ? pointer_ : std::nullopt, Window::now());
}

void App::on(const PointerEvent& event) {
  pointer_ = event.at;
  if (!session_.dragging()) gui_.point(event.at);
  aim();
}

bool App::repeats_closing_click() const {
  constexpr double kDoubleClickSeconds = 0.4;
  constexpr double kDoubleClickPixels = 4;
  return closing_click_ && pointer_ && handling_since_ < closing_click_->time + kDoubleClickSeconds &&
         glm::distance(*pointer_, closing_click_->at) <= kDoubleClickPixels;
}

void App::on(const ButtonEvent& event) {
  if (event.down) {
    // It was aimed at what has gone, and would put down the part that was chosen, or draw on the board.
    if (repeats_closing_click()) return closing_click_.reset();
    aim();
    session_.press(event.button, event.modifiers.shift, Window::now());
  } else {
    session_.release(event.button, Window::now());
    if (!session_.dragging()) gui_.point(pointer_);
  }
  const bool was_open = gui_.has_keyboard();
  gui_.click(event);
  if (was_open && !gui_.has_keyboard() && pointer_) closing_click_ = Click{*pointer_, Window::now()};
}

void App::on(const WheelEvent& event) {
  aim();
  session_.pointer() ? session_.wheel(event.notches) : gui_.scroll(event.notches);
}

void App::on(const KeyEvent& event) {
  const std::string chord =
      std::string(event.modifiers.control ? "Ctrl+" : "") + (event.modifiers.shift ? "Shift+" : "") + event.name;
  if (!gui_.has_keyboard() || chord == "Ctrl+Q" || chord == "F11" || chord == "F12") {
    return press_chord(chord, event.repeat);
  }
  gui_.press(event);
}

void App::on(const TextEvent& event) {
  if (gui_.has_keyboard()) return gui_.type(event.letter);
  if (event.letter >= 128) return;
  const char letter = static_cast<char>(std::toupper(static_cast<int>(event.letter)));
  const std::string key = letter == ' ' ? "Space" : std::string{letter};
  press_chord(event.shift && action_for("Shift+" + key) ? "Shift+" + key : key, event.repeat);
}

void App::press_chord(const std::string& chord, bool repeat) {
  const std::optional<Action> action = action_for(chord);
  if (!action) return;
  aim();
  session_.perform(*action, repeat);
  gui_.update();
}

void App::on(const DropEvent& event) {
  event.in_tab ? session_.open_in_tab({.pattern = event.path}) : session_.open({.pattern = event.path});
}

void App::on(const CloseEvent& /*event*/) { session_.perform(Action::Quit); }

void App::draw() {
  gui_.update();
  aim();
  board_.draw(session_.camera(), session_.looks());
  gui_.draw();
  if (session_.take_screenshot_request()) save_screenshot();
  window_.present();

  const bool precise = session_.pointer() && (session_.tool() != Tool::Move || session_.editor().floating());
  const bool grabs = session_.points_at_selection() || (session_.dragging() && !precise);
  window_.set_cursor(gui_.over_text() ? Cursor::Text
                     : grabs          ? Cursor::Hand
                     : precise        ? Cursor::Crosshair
                                      : Cursor::Arrow);
}

void App::save_screenshot() {
  const glm::ivec2 size = session_.camera().size();
  const std::ptrdiff_t pitch = size.x;
  std::vector<Rgb> pixels(pitch * size.y);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  for (auto top = pixels.begin(), bottom = pixels.end() - pitch; top < bottom; top += pitch, bottom -= pitch) {
    std::swap_ranges(top, top + pitch, bottom);
  }
  session_.save_screenshot({size.x, size.y}, std::move(pixels));
}

}  // namespace wl

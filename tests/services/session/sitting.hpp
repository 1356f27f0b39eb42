// A session with a pretend desktop and screen.
#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "host/model/rules/rule_string.hpp"
#include "host/services/session/session.hpp"

namespace wl {

struct PretendDesktop final : Desktop {
  [[nodiscard]] std::string clipboard() const override { return text; }
  void set_clipboard(const std::string& value) override { text = value; }
  [[nodiscard]] bool fullscreen() const override { return full; }
  void set_fullscreen(bool value) override { full = value; }
  void wake() override {}

  std::string text;
  bool full = true;
};

struct MemoryTarget final : FrameTarget {
  std::string paint(const Backend& board, const View& view) override {
    samples.assign(static_cast<std::size_t>(view.width) * view.height, 0);
    board.paint(view, samples);
    ++paints;
    return "memory";
  }
  void prepare(glm::ivec2 /*room*/) override { wait_for_display(); }
  void finish() override { wait_for_display(); }

  std::function<void()> wait_for_display = [] {};
  std::vector<Shade> samples;
  std::atomic<int> paints = 0;
};

/// A session under a clock that stands still while threads are waited for, so that their speed changes nothing.
class Sitting {
 public:
  explicit Sitting(const BoardRequest& request, const BackendOptions& options = {}, const UserFiles& files = {})
      : session(Document(request, options), desktop, target, files) {
    session.set_layout({.size = {400, 300}, .room = {{0, 0}, {400, 300}}, .minimap = {50, 40}});
    settle();
  }

  bool tick() {
    return session.tick(now, [this](const Frame& frame) {
      if (on_frame) on_frame(frame);
    });
  }

  void until(const std::function<bool()>& condition) {
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    for (tick(); !condition(); tick()) {
      ASSERT_LT(std::chrono::steady_clock::now(), give_up);
      if (session.moving()) now += 1.0 / 60;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }

  void settle() {
    until([this] { return session.settled(); });
  }

  void perform(std::initializer_list<Action> actions) {
    for (const Action action : actions) session.perform(action);
    settle();
  }

  void point_at(Point cell) { session.point(session.camera().box_of({cell.x, cell.y, 1, 1}).middle(), now); }

  void drag(Point from, Point to, bool shift = false) {
    point_at(from);
    session.press(Button::Left, shift, now);
    point_at(to);
    session.release(Button::Left, now);
  }

  [[nodiscard]] Cells cells() const { return Cells(*session.document().timeline->board()); }
  [[nodiscard]] BigInt generation() const { return session.frame()->generation; }
  std::string last_notice() { return session.notices().all().empty() ? "" : session.notices().all().back().text; }

  [[nodiscard]] std::string rule() const { return rule_string(session.frame()->rule, session.frame()->grid); }

  /// Pastes `text` with the pointer on `cell`.
  void paste(const std::string& text, Point cell) {
    desktop.text = text;
    perform({Action::Paste});
    drag(cell, cell);
    settle();
  }

  PretendDesktop desktop;
  MemoryTarget target;
  double now = 0;
  std::function<void(const Frame&)> on_frame;
  Session session;
};

}  // namespace wl

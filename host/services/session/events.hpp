// What the user does, in the order that it was done. Positions are in pixels of the framebuffer.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "host/services/session/session.hpp"

namespace wl {

struct Modifiers {
  bool control = false;
  bool shift = false;
};

struct PointerEvent {
  std::optional<Pixel> at;  ///< Absent when it has left the window.
};

struct ButtonEvent {
  Button button = Button::Left;
  bool down = false;
  Modifiers modifiers;
};

struct WheelEvent {
  double notches = 0;
};

/// A key that types nothing, or any key with Ctrl.
struct KeyEvent {
  std::string name;  ///< "Enter", "F6", "Q".
  Modifiers modifiers;
  bool repeat = false;
};

struct TextEvent {
  char32_t letter = 0;
  bool repeat = false;
  bool shift = false;  ///< Whether the key was held, which a capital does not tell under Caps Lock.
};

struct DropEvent {
  std::string path;
  bool in_tab = false;  ///< It is one of several.
};

struct CloseEvent {};

/// The window needs drawing: it was uncovered, resized or moved to another screen.
struct ExposeEvent {};

using Event =
    std::variant<PointerEvent, ButtonEvent, WheelEvent, KeyEvent, TextEvent, DropEvent, CloseEvent, ExposeEvent>;

}  // namespace wl

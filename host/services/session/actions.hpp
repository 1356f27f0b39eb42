// Everything that a key or a button can do. The help, the menus and the tooltips are made from this table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace wl {

// clang-format off
enum class Action : std::uint8_t {
  RunOrPause, NextGeneration, NextStep, GenerationBack, StepBack, Faster, Slower, StepSize,
  Reset, GoTo, Identify, Census,
  ZoomIn, ZoomOut, PanLeft, PanRight, PanUp, PanDown, Fit, Follow,
  NextTheme, Trails, GridLines, Activity, Tiles, Panels, Fullscreen,
  MoveTool, DrawTool, EraseTool, SelectTool, PickTool, NextShape, NextState, PreviousState,
  SelectAll, Cut, Copy, CopyWithMargins, Paste, Undo, Redo,
  Clear, ClearOutside, Fill, Shrink, Clockwise, Anticlockwise, FlipLeftRight, FlipTopBottom,
  NudgeLeft, NudgeRight, NudgeUp, NudgeDown, NextPhase, PreviousPhase, NextPasteMode, GhostLater, GhostSooner, GhostLead,
  NewTab, OpenInTab, CloseTab, NextTab, PreviousTab, ListTabs, Parts, SavePart, EditNotes,
  New, Open, NextFile, PreviousFile, Library, Save, SaveAs, ChangeRule, About, Screenshot, Help, Escape, Quit,
};
// clang-format on

struct Binding {
  Action action;
  std::string_view group;
  std::string_view keys;  ///< Chords with spaces between, the usual one first: "Ctrl+Y Ctrl+Shift+Z".
  std::string_view label;
  bool repeats = false;  ///< While its key is held.

  [[nodiscard]] std::string_view first_key() const { return keys.substr(0, keys.find(' ')); }
};

/// One for each Action, in the same order.
std::span<const Binding> bindings();
inline const Binding& binding_of(Action action) { return bindings()[static_cast<std::size_t>(action)]; }

/// A chord is what was typed ("?", "F"; letters in capitals) or a key's name, after any of "Ctrl+" and "Shift+".
std::optional<Action> action_for(std::string_view chord);

}  // namespace wl

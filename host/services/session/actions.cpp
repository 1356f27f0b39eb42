#include "host/services/session/actions.hpp"

#include <algorithm>
#include <array>

namespace wl {
namespace {

constexpr auto kBindings = std::to_array<Binding>({
    {Action::RunOrPause, "Time", "Enter", "Run or pause"},
    {Action::NextGeneration, "Time", "Space", "Next generation", true},
    {Action::NextStep, "Time", "Tab", "Next step", true},
    {Action::GenerationBack, "Time", "B", "Back one generation", true},
    {Action::StepBack, "Time", "Shift+Tab", "Back one step", true},
    {Action::Faster, "Time", "+ =", "Faster", true},
    {Action::Slower, "Time", "- _", "Slower", true},
    {Action::Reset, "Time", "Ctrl+R", "Reset to the start"},
    {Action::GoTo, "Time", "G Ctrl+G", "Go to generation"},
    {Action::Identify, "Time", "F6", "Identify"},
    {Action::Census, "Time", "F7", "Count the objects"},

    {Action::ZoomIn, "View", "]", "Zoom in", true},
    {Action::ZoomOut, "View", "[", "Zoom out", true},
    {Action::PanLeft, "View", "Left", "Pan left", true},
    {Action::PanRight, "View", "Right", "Pan right", true},
    {Action::PanUp, "View", "Up", "Pan up", true},
    {Action::PanDown, "View", "Down", "Pan down", true},
    {Action::Fit, "View", "F", "Fit the pattern"},
    {Action::Follow, "View", "T", "Keep fitting"},
    {Action::NextTheme, "View", "C", "Next theme"},
    {Action::Trails, "View", "W", "Trails"},
    {Action::GridLines, "View", "L", "Grid lines"},
    {Action::Tiles, "View", "A", "Awake tiles"},
    {Action::Panels, "View", "H", "Hide the panels"},
    {Action::Fullscreen, "View", "F11", "Fullscreen"},

    {Action::MoveTool, "Edit", "M F5", "Move"},
    {Action::DrawTool, "Edit", "D F2", "Draw"},
    {Action::EraseTool, "Edit", "E", "Erase"},
    {Action::SelectTool, "Edit", "S F4", "Select"},
    {Action::PickTool, "Edit", "K F3", "Pick a cell's state"},
    {Action::NextState, "Edit", ".", "Draw the next state", true},
    {Action::PreviousState, "Edit", ",", "Draw the state before", true},
    {Action::SelectAll, "Edit", "Ctrl+A", "Select all"},
    {Action::Cut, "Edit", "Ctrl+X", "Cut"},
    {Action::Copy, "Edit", "Ctrl+C", "Copy as RLE"},
    {Action::Paste, "Edit", "Ctrl+V", "Paste"},
    {Action::Clear, "Edit", "Delete Backspace", "Clear"},
    {Action::Fill, "Edit", "Ctrl+5", "Fill at random"},
    {Action::Clockwise, "Edit", ">", "Rotate clockwise"},
    {Action::Anticlockwise, "Edit", "<", "Rotate anticlockwise"},
    {Action::FlipLeftRight, "Edit", "X", "Flip left to right"},
    {Action::FlipTopBottom, "Edit", "Y", "Flip top to bottom"},
    {Action::Undo, "Edit", "Ctrl+Z", "Undo", true},
    {Action::Redo, "Edit", "Ctrl+Y Ctrl+Shift+Z", "Redo", true},

    {Action::NewTab, "Board", "Ctrl+T", "New tab"},
    {Action::OpenInTab, "Board", "Ctrl+Shift+T", "Open in a new tab"},
    {Action::CloseTab, "Board", "Ctrl+W", "Close the tab"},
    {Action::NextTab, "Board", "Ctrl+Tab", "Next tab"},
    {Action::PreviousTab, "Board", "Ctrl+Shift+Tab", "Previous tab"},
    {Action::New, "Board", "Ctrl+N", "New board"},
    {Action::Open, "Board", "Ctrl+O", "Open"},
    {Action::Library, "Board", "P", "Built-in patterns"},
    {Action::Save, "Board", "Ctrl+S", "Save"},
    {Action::SaveAs, "Board", "Ctrl+Shift+S", "Save as"},
    {Action::ChangeRule, "Board", "R", "Change the rule"},
    {Action::About, "Board", "I", "About this pattern"},
    {Action::Screenshot, "Board", "F12", "Save a screenshot"},
    {Action::Help, "Board", "? F1", "Keys and mouse"},
    {Action::Escape, "Board", "Esc", "Cancel, leave fullscreen"},
    {Action::Quit, "Board", "Ctrl+Q", "Quit"},
});

static_assert(kBindings.size() == static_cast<std::size_t>(Action::Quit) + 1 &&
              std::ranges::is_sorted(kBindings, {}, &Binding::action));

}  // namespace

std::span<const Binding> bindings() { return kBindings; }

std::optional<Action> action_for(std::string_view chord) {
  for (const Binding& binding : kBindings) {
    for (std::string_view keys = binding.keys; !keys.empty();) {
      const std::string_view key = keys.substr(0, keys.find(' '));
      if (key == chord) return binding.action;
      keys.remove_prefix(std::min(keys.size(), key.size() + 1));
    }
  }
  return std::nullopt;
}

}  // namespace wl

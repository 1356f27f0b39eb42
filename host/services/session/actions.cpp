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
    {Action::StepSize, "Time", "*", "Set the step size"},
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
    {Action::Activity, "View", "V", "Activity"},
    {Action::Tiles, "View", "A", "Awake tiles"},
    {Action::Panels, "View", "H", "Hide the panels"},
    {Action::Fullscreen, "View", "F11", "Fullscreen"},

    {Action::MoveTool, "Edit", "M F5", "Move"},
    {Action::DrawTool, "Edit", "D F2", "Draw"},
    {Action::EraseTool, "Edit", "E", "Erase"},
    {Action::SelectTool, "Edit", "S F4", "Select"},
    {Action::PickTool, "Edit", "K F3", "Pick a cell's state"},
    {Action::NextShape, "Edit", "Shift+D", "Draw lines, rectangles"},
    {Action::NextState, "Edit", ".", "Draw the next state", true},
    {Action::PreviousState, "Edit", ",", "Draw the state before", true},
    {Action::SelectAll, "Edit", "Ctrl+A", "Select all"},
    {Action::Cut, "Edit", "Ctrl+X", "Cut"},
    {Action::Copy, "Edit", "Ctrl+C", "Copy as RLE"},
    {Action::CopyWithMargins, "Edit", "Ctrl+Shift+C", "Copy with margins"},
    {Action::Paste, "Edit", "Ctrl+V", "Paste"},
    {Action::Undo, "Edit", "Ctrl+Z", "Undo", true},
    {Action::Redo, "Edit", "Ctrl+Y Ctrl+Shift+Z", "Redo", true},

    {Action::Clear, "Selection and paste", "Delete Backspace", "Clear"},
    {Action::ClearOutside, "Selection and paste", "Shift+Delete Shift+Backspace", "Clear outside"},
    {Action::Fill, "Selection and paste", "Ctrl+5", "Fill at random"},
    {Action::Shrink, "Selection and paste", "Shift+S", "Shrink to the live cells"},
    {Action::Clockwise, "Selection and paste", ">", "Rotate clockwise"},
    {Action::Anticlockwise, "Selection and paste", "<", "Rotate anticlockwise"},
    {Action::FlipLeftRight, "Selection and paste", "X", "Flip left to right"},
    {Action::FlipTopBottom, "Selection and paste", "Y", "Flip top to bottom"},
    {Action::NudgeLeft, "Selection and paste", "Shift+Left", "Nudge left", true},
    {Action::NudgeRight, "Selection and paste", "Shift+Right", "Nudge right", true},
    {Action::NudgeUp, "Selection and paste", "Shift+Up", "Nudge up", true},
    {Action::NudgeDown, "Selection and paste", "Shift+Down", "Nudge down", true},
    {Action::NextPhase, "Selection and paste", "Ctrl+Space Ctrl+F", "Step these cells", true},
    {Action::PreviousPhase, "Selection and paste", "Ctrl+B Ctrl+Shift+Space", "Step these cells back", true},
    {Action::NextPasteMode, "Selection and paste", "Shift+M", "Next paste mode"},
    {Action::GhostLater, "Selection and paste", "}", "Ghost further on", true},
    {Action::GhostSooner, "Selection and paste", "{", "Ghost less far on", true},
    {Action::GhostLead, "Selection and paste", "Shift+G", "Set the ghost"},

    {Action::NewTab, "Board", "Ctrl+T", "New tab"},
    {Action::OpenInTab, "Board", "Ctrl+Shift+T", "Open in a new tab"},
    {Action::CloseTab, "Board", "Ctrl+W", "Close the tab"},
    {Action::NextTab, "Board", "Ctrl+Tab", "Next tab"},
    {Action::PreviousTab, "Board", "Ctrl+Shift+Tab", "Previous tab"},
    {Action::ListTabs, "Board", "Ctrl+L", "List the tabs"},
    {Action::Parts, "Board", "Ctrl+P", "Parts"},
    {Action::SavePart, "Board", "Ctrl+Shift+P", "Save as a part"},
    {Action::EditNotes, "Board", "Ctrl+I", "Name and comments"},
    {Action::New, "Board", "Ctrl+N", "New board"},
    {Action::Open, "Board", "Ctrl+O", "Open"},
    {Action::NextFile, "Board", "PageDown", "Next file of the folder", true},
    {Action::PreviousFile, "Board", "PageUp", "Previous file", true},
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

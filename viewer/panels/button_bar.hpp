// A row of buttons above the playback panel. It takes the room that the other panels leave, and what does not fit goes
// into a menu.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "viewer/panels/widgets.hpp"

namespace wl {

struct BarItem {
  /// For an item that is only ever in the menu.
  static constexpr int kMenuOnly = 100;

  std::string text;             ///< An icon, or words.
  std::string meaning;          ///< For its tooltip, and the menu.
  std::string key;              ///< For the same.
  std::function<void()> press;  ///< Empty for a caption, which the menu leaves out.
  int rank = 0;                 ///< The highest are the first to leave the bar.
  Emphasis emphasis = Emphasis::Plain;
  bool begins_group = false;
  float least_width = 0;  ///< Keeps the buttons still while its words change.
};

/// Call it after the other panels. Returns whether its menu is open.
bool draw_button_bar(const Ui& ui, std::vector<BarItem> items, bool close_menu);

/// What the bar takes from the bottom of `room_between_panels`.
float button_bar_height(const Style& style);

}  // namespace wl

// The parts that the panels are made of. Text given to them is never read as a format or a label, and may be of any
// length: what passes `kMostLineBytes` is cut off.
#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

#include "host/io/images/state_colours.hpp"
#include "host/services/session/session.hpp"
#include "viewer/panels/style.hpp"

namespace wl {

inline ImVec2 operator+(ImVec2 a, ImVec2 b) { return {a.x + b.x, a.y + b.y}; }
inline ImVec2 operator-(ImVec2 a, ImVec2 b) { return {a.x - b.x, a.y - b.y}; }
inline ImVec2 operator*(ImVec2 a, float factor) { return {a.x * factor, a.y * factor}; }
inline ImVec2 to_im(Pixel pixel) { return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)}; }
inline Pixel to_pixel(ImVec2 point) { return {point.x, point.y}; }

/// What every panel is drawn from.
struct Ui {
  Session& session;
  const Style& style;
  const RuleColours& colours;  ///< Those of the frame's rule.
  bool drawn = false;          ///< Most of ImGui's frames only play an event, and can skip what takes no input.

  [[nodiscard]] ImVec2 screen() const { return to_im(session.camera().size()); }
  [[nodiscard]] bool cramped() const { return style.cramped(screen()); }
  /// The gap between the panels and the window's edge.
  [[nodiscard]] float margin() const { return style.px(12); }
  [[nodiscard]] float status_height() const { return style.px(26); }
};

/// For a Card that stays behind dialogs and messages.
inline constexpr ImGuiWindowFlags kHudFlags = ImGuiWindowFlags_NoBringToFrontOnFocus |
                                              ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoScrollbar |
                                              ImGuiWindowFlags_NoScrollWithMouse;

/// A floating panel, for as long as this lives. `pivot` is the point of it, from (0, 0) to (1, 1), that lies at `at`.
class Card {
 public:
  /// A side of `size` that is 0 fits the content.
  Card(const char* id, ImVec2 at, ImVec2 pivot, ImVec2 padding, ImVec2 size = {}, ImGuiWindowFlags flags = 0);
  ~Card() { ImGui::End(); }
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
};

void label(std::string_view text, ImU32 colour, ImFont* font = nullptr);
/// Wraps at `width`; with 0, at the panel's edge.
void paragraph(std::string_view text, ImU32 colour, float width = 0, ImFont* font = nullptr);
/// `whole`, cut short with an ellipsis if it is wider than `width` in the current font.
std::string elided(std::string_view whole, float width);
/// The same, but it keeps the end, as suits a path.
std::string elided_start(std::string_view whole, float width);
/// For the last item, while the pointer is on it.
void tooltip(const Ui& ui, std::string_view text, std::string_view key = {});
/// With the action's label and key.
void action_tooltip(const Ui& ui, Action action);

/// The small cross that closes or removes what it lies on.
void draw_cross(const Ui& ui, ImVec2 middle, ImU32 colour);

enum class Emphasis : std::uint8_t { Plain, Disabled, On, Primary };

bool icon_button(const Ui& ui, const char* id, const char* glyph, Emphasis emphasis = Emphasis::Plain, float side = 34);
void action_button(const Ui& ui, const char* glyph, Action action, Emphasis emphasis = Emphasis::Plain,
                   float side = 34);
/// Text that can be clicked.
bool link(const Ui& ui, const char* id, std::string_view text, ImU32 colour, ImFont* font = nullptr);
/// One of a row of choices. `text` is the program's own.
bool chip(const Ui& ui, const char* text, bool on);
float chip_width(const Ui& ui, const char* text);
bool primary_button(const Ui& ui, const char* text);
/// A row of a list, with a fainter `detail` from `detail_at` pixels along.
bool list_row(const Ui& ui, int id, std::string_view text, bool selected, std::string_view detail = {},
              float detail_at = 0);

/// A one-line text box as wide as the room. Returns whether the text changed.
bool text_box(const char* id, std::string& text, const char* hint = "");

}  // namespace wl

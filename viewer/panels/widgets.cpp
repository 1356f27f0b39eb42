#include "viewer/panels/widgets.hpp"

#include <array>
#include <cmath>

#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

/// ImGui draws each string as one batch with 16-bit indices, and aborts on one of more than 16,383 letters. So all text
/// passes through here.
std::string drawable(std::string_view text) {
  std::string shown = shortened(text, kMostLineBytes);
  note_letters(shown);
  return shown;
}

}  // namespace

Card::Card(const char* id, ImVec2 at, ImVec2 pivot, ImVec2 padding, ImVec2 size, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoSavedSettings);
  ImGui::PopStyleVar();
}

void label(std::string_view text, ImU32 colour, ImFont* font) {
  ImGui::PushFont(font != nullptr ? font : ImGui::GetFont());
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(drawable(text).c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void paragraph(std::string_view text, ImU32 colour, float width, ImFont* font) {
  ImGui::PushTextWrapPos(width > 0 ? ImGui::GetCursorPosX() + width : 0);
  label(text, colour, font);
  ImGui::PopTextWrapPos();
}

std::string elided(std::string_view whole, float width) {
  std::string text = drawable(whole);
  if (ImGui::CalcTextSize(text.c_str()).x <= width) return text;
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width - ImGui::GetFontSize(), 0, text.c_str(), nullptr, &end);
  text.resize(end - text.c_str());
  return text + "\u2026";
}

std::string elided_start(std::string_view whole, float width) {
  std::string_view text = whole.substr(whole.size() - std::min<std::size_t>(whole.size(), 400));
  note_letters(text);
  const auto fits = [&](float room) { return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x <= room; };
  if (text.size() == whole.size() && fits(width)) return std::string(text);
  while (!text.empty() && ((text[0] & 0xC0) == 0x80 || !fits(width - ImGui::GetFontSize()))) text.remove_prefix(1);
  return "\u2026" + std::string(text);
}

void tooltip(const Ui& ui, std::string_view text, std::string_view key) {
  if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ui.style.px(10, 6));
  ImGui::BeginTooltip();
  paragraph(text, ui.style.text, ui.style.px(420), ui.style.small);
  if (!key.empty()) {
    ImGui::SameLine(0, ui.style.px(10));
    label(key, ui.style.accent, ui.style.small);
  }
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

void action_tooltip(const Ui& ui, Action action) {
  tooltip(ui, binding_of(action).label, binding_of(action).first_key());
}

void draw_cross(const Ui& ui, ImVec2 middle, ImU32 colour) {
  for (const ImVec2 arm : {ui.style.px(4, 4), ui.style.px(4, -4)}) {
    ImGui::GetWindowDrawList()->AddLine(middle - arm, middle + arm, colour, std::max(1.0F, 1.5F * ui.style.scale));
  }
}

bool icon_button(const Ui& ui, const char* id, const char* glyph, Emphasis emphasis, float side) {
  const Style& style = ui.style;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = style.px(side, side);
  const bool pressed = ImGui::InvisibleButton(id, size) && emphasis != Emphasis::Disabled;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float rounding = emphasis == Emphasis::Primary ? size.x / 2 : style.px(7);
  ImU32 ink = style.text;
  if (emphasis == Emphasis::Primary) {
    list.AddRectFilled(corner, corner + size, style.accent, rounding);
    ink = style.on_accent;
  } else if (emphasis == Emphasis::On) {
    list.AddRectFilled(corner, corner + size, colour_of(style.theme->accent, 0.18F), rounding);
    ink = style.accent;
  } else if (emphasis == Emphasis::Disabled) {
    ink = (style.text & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 70);
  }
  if (ImGui::IsItemHovered() && emphasis != Emphasis::Disabled) {
    list.AddRectFilled(corner, corner + size, style.hover, rounding);
  }
  const ImVec2 at = corner + (size - ImGui::CalcTextSize(glyph)) * 0.5F;
  list.AddText({std::round(at.x), std::round(at.y)}, ink, glyph);
  return pressed;
}

void action_button(const Ui& ui, const char* glyph, Action action, Emphasis emphasis, float side) {
  ImGui::PushID(static_cast<int>(action));
  if (icon_button(ui, "action", glyph, emphasis, side)) ui.session.perform(action);
  action_tooltip(ui, action);
  ImGui::PopID();
}

bool link(const Ui& ui, const char* id, std::string_view text, ImU32 colour, ImFont* font) {
  ImGui::PushFont(font != nullptr ? font : ImGui::GetFont());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const std::string shown = drawable(text);
  const bool pressed = ImGui::InvisibleButton(id, ImGui::CalcTextSize(shown.c_str()) + ImVec2(1, 0));
  ImGui::GetWindowDrawList()->AddText(corner, ImGui::IsItemHovered() ? ui.style.accent : colour, shown.c_str());
  ImGui::PopFont();
  return pressed;
}

float chip_width(const Ui& ui, const char* text) { return std::round(ImGui::CalcTextSize(text).x) + ui.style.px(22); }

bool chip(const Ui& ui, const char* text, bool on) {
  const Style& style = ui.style;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{chip_width(ui, text), style.px(28)};
  const bool pressed = ImGui::InvisibleButton(text, size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (on) list.AddRectFilled(corner, corner + size, colour_of(style.theme->accent, 0.18F), size.y / 2);
  if (ImGui::IsItemHovered()) list.AddRectFilled(corner, corner + size, style.hover, size.y / 2);
  list.AddText(corner + ImVec2(style.px(11), std::round((size.y - ImGui::GetFontSize()) / 2)),
               on ? style.accent : style.text, text);
  return pressed;
}

bool primary_button(const Ui& ui, const char* text) {
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonActive}) ImGui::PushStyleColor(part, ui.style.accent);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colour_of(ui.style.theme->accent, 0.8F));
  ImGui::PushStyleColor(ImGuiCol_Text, ui.style.on_accent);
  const bool pressed = ImGui::Button(text, {ui.style.px(96), 0});
  ImGui::PopStyleColor(4);
  return pressed;
}

bool list_row(const Ui& ui, int id, std::string_view text, bool selected, std::string_view detail, float detail_at) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::PushID(id);
  const bool pressed = ImGui::Selectable("##row", selected, ImGuiSelectableFlags_AllowDoubleClick);
  ImGui::PopID();
  if (!ImGui::IsItemVisible()) return pressed;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float text_width = detail.empty() ? width : detail_at - ui.style.px(8);
  list.AddText(corner, ui.style.text, elided(text, text_width).c_str());
  list.AddText(corner + ImVec2(detail_at, 0), selected ? ui.style.text : ui.style.faint,
               elided(detail, width - detail_at).c_str());
  return pressed;
}

bool text_box(const char* id, std::string& text, const char* hint) {
  note_letters(text);
  std::array<char, 4096> buffer{};
  text.copy(buffer.data(), buffer.size() - 1);
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::InputTextWithHint(id, hint, buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll)) {
    return false;
  }
  text = buffer.data();
  return true;
}

}  // namespace wl

#pragma once

#include <imgui.h>

#include "host/io/images/theme.hpp"
#include "viewer/panels/fallback_fonts.hpp"
#include "viewer/render/gl.hpp"

namespace wl {

/// Font Awesome's glyphs.
namespace icon {
inline constexpr const char* kBack = "\uf048";
inline constexpr const char* kBook = "\uf02d";
inline constexpr const char* kClockwise = "\uf01e";
inline constexpr const char* kAnticlockwise = "\uf0e2";
inline constexpr const char* kClose = "\uf00d";
inline constexpr const char* kCopy = "\uf0c5";
inline constexpr const char* kCut = "\uf0c4";
inline constexpr const char* kDraw = "\uf040";
inline constexpr const char* kEarlier = "\uf053";
inline constexpr const char* kErase = "\uf12d";
inline constexpr const char* kFile = "\uf016";
inline constexpr const char* kFit = "\uf0b2";
inline constexpr const char* kFolder = "\uf07b";
inline constexpr const char* kFollow = "\uf05b";
inline constexpr const char* kIdentify = "\uf002";
inline constexpr const char* kLater = "\uf054";
inline constexpr const char* kLeftRight = "\uf07e";
inline constexpr const char* kMenu = "\uf0c9";
inline constexpr const char* kMinus = "\uf068";
inline constexpr const char* kMore = "\uf0d8";
inline constexpr const char* kMove = "\uf256";
inline constexpr const char* kNext = "\uf051";
inline constexpr const char* kParts = "\uf009";
inline constexpr const char* kPause = "\uf04c";
inline constexpr const char* kPick = "\uf1fb";
inline constexpr const char* kPlay = "\uf04b";
inline constexpr const char* kPlus = "\uf067";
inline constexpr const char* kRedo = "\uf064";
inline constexpr const char* kReset = "\uf049";
inline constexpr const char* kSelect = "\uf096";
inline constexpr const char* kShrink = "\uf066";
inline constexpr const char* kStep = "\uf050";
inline constexpr const char* kTopBottom = "\uf07d";
inline constexpr const char* kTrash = "\uf014";
inline constexpr const char* kUndo = "\uf112";
inline constexpr const char* kUp = "\uf062";
inline constexpr const char* kWait = "\uf252";
inline constexpr const char* kWarning = "\uf071";
}  // namespace icon

ImU32 colour_of(Rgb rgb, float opacity = 1);
ImTextureID image_of(const Texture& texture);

/// The fonts, sizes and colours of the panels. Set them between ImGui's frames.
struct Style {
  /// Each does nothing unless its argument is new.
  void set_scale(float new_scale);
  void set_theme(const Theme& new_theme);
  /// Adds to the fonts the letters that have been shown and were missing.
  void load_missing_letters();

  /// Scales a length from the pixels of a screen at 100% to those of this one.
  [[nodiscard]] float px(float length) const;
  [[nodiscard]] ImVec2 px(float x, float y) const { return {px(x), px(y)}; }

  /// Whether a window of this size is too small for all the panels, so that some must be left out.
  [[nodiscard]] bool cramped(ImVec2 screen) const { return screen.x < px(700) || screen.y < px(520); }

  float scale = 0;
  const Theme* theme = nullptr;
  ImFont* small = nullptr;
  ImFont* large = nullptr;
  Texture glyphs;
  FallbackFonts fallbacks;

  ImU32 text = 0;
  ImU32 faint = 0;
  ImU32 accent = 0;
  ImU32 on_accent = 0;
  ImU32 hover = 0;
  ImU32 line = 0;
  ImU32 warning = 0;
  ImU32 error = 0;

 private:
  void build_fonts();
};

}  // namespace wl

#pragma once

#include <imgui.h>

#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace wl {

/// The ranges of letters that are taken from the built-in font: Latin, Greek, Cyrillic, punctuation and arrows.
inline constexpr std::array<ImWchar, 11> kTextGlyphs{0x20,  0x17F,  0x391,  0x3C9,  0x400,
                                                     0x45F, 0x2010, 0x2027, 0x2190, 0x2193};

/// The system's fonts, for letters that the built-in one lacks, such as Chinese. No font is looked for or read until
/// such a letter is shown, and only the letters that have been shown are loaded.
class FallbackFonts {
 public:
  struct Font {
    std::string bytes;            ///< Empty if ImGui cannot read the file.
    int index = 0;                ///< Among the fonts of the file.
    std::vector<ImWchar> ranges;  ///< The letters to take from it, as ImGui wants them.
  };

  /// Notes the letters of UTF-8 `text`, which is about to be shown.
  void note(std::string_view text);
  /// Whether any has been noted that `update` has not dealt with.
  [[nodiscard]] bool outdated() const { return !noted_.empty(); }
  /// Finds a font for each of those. Returns whether the atlas must be built anew.
  bool update();
  /// They stay where they are until the next `update`.
  [[nodiscard]] std::vector<const Font*> fonts() const;
  /// For fonts that ImGui has refused. Their letters are not tried again.
  void discard() { fonts_.clear(); }

 private:
  std::set<ImWchar> noted_;
  std::set<ImWchar> known_;
  std::map<std::pair<std::string, int>, Font> fonts_;  // By file and index.
};

/// `FallbackFonts::note` for the fonts of ImGui's context. The functions of widgets.hpp call it for their text.
void note_letters(std::string_view text);

}  // namespace wl

#include "viewer/panels/fallback_fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui_internal.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <sstream>

namespace wl {
namespace {

bool is_built_in_letter(unsigned letter) {
  for (const ImWchar* range = kTextGlyphs.data(); *range != 0; range += 2) {
    if (letter <= range[1]) return letter >= range[0] || letter < ' ';
  }
  return false;
}

/// Empty unless it holds plain TrueType or OpenType outlines.
std::string readable_font_bytes(const std::string& path) {
  std::ostringstream stream;
  stream << std::ifstream(path, std::ios::binary).rdbuf();
  std::string bytes = std::move(stream).str();
  const std::string_view tag = std::string_view(bytes).substr(0, 4);
  if (tag != std::string_view("\0\1\0\0", 4) && tag != "OTTO" && tag != "ttcf" && tag != "true") return {};
  return bytes;
}

bool font_has_flag(const FcPattern* font, const char* flag) {
  FcBool value = FcFalse;
  return FcPatternGetBool(font, flag, 0, &value) == FcResultMatch && value == FcTrue;
}

/// The system's fonts, from the one that it most prefers for plain text in the user's language.
std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> sorted_system_fonts() {
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif:variable=false")), FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result = FcResultMatch;
  return {FcFontSort(nullptr, wanted.get(), FcFalse, nullptr, &result), FcFontSetDestroy};
}

}  // namespace

void FallbackFonts::note(std::string_view text) {
  constexpr std::size_t kMostAtOnce = 3000;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at < end;) {
    unsigned letter = static_cast<unsigned char>(*at);
    at += letter < 0x80 ? 1 : std::max(ImTextCharFromUtf8(&letter, at, end), 1);
    const bool icon = letter >= 0xE000 && letter < 0xF900;
    if (is_built_in_letter(letter) || icon || known_.contains(static_cast<ImWchar>(letter))) continue;
    if (noted_.size() < kMostAtOnce) noted_.insert(static_cast<ImWchar>(letter));
  }
}

bool FallbackFonts::update() {
  constexpr std::size_t kMostLetters = 6000;  // For the atlas to fit a texture. Those still in use are noted again.
  std::set<ImWchar> wanted = std::exchange(noted_, {});
  if (wanted.empty()) return false;
  if (known_.size() + wanted.size() > kMostLetters) {
    known_.clear();
    for (auto& [file, font] : fonts_) font.ranges.clear();
  }
  known_.insert(wanted.begin(), wanted.end());

  bool found = false;
  const auto sorted = sorted_system_fonts();
  for (int rank = 0; sorted && rank < sorted->nfont && !wanted.empty(); ++rank) {
    const FcPattern* const candidate = sorted->fonts[rank];
    FcCharSet* letters = nullptr;
    FcChar8* file = nullptr;
    int index = 0;
    // The high half of an index names an instance of a variable font.
    if (FcPatternGetCharSet(candidate, FC_CHARSET, 0, &letters) != FcResultMatch ||
        FcPatternGetString(candidate, FC_FILE, 0, &file) != FcResultMatch ||
        FcPatternGetInteger(candidate, FC_INDEX, 0, &index) != FcResultMatch || index > 0xFFFF ||
        !font_has_flag(candidate, FC_OUTLINE) || font_has_flag(candidate, FC_COLOR) ||
        font_has_flag(candidate, FC_VARIABLE)) {
      continue;
    }
    const auto has = [letters](ImWchar letter) { return FcCharSetHasChar(letters, letter) == FcTrue; };
    if (std::ranges::none_of(wanted, has)) continue;
    const auto [entry, fresh] = fonts_.try_emplace({reinterpret_cast<const char*>(file), index});
    Font& font = entry->second;
    if (fresh) font = {readable_font_bytes(entry->first.first), index};
    if (font.bytes.empty()) continue;
    std::erase(font.ranges, 0);
    for (const ImWchar letter : wanted) {
      if (has(letter)) font.ranges.insert(font.ranges.end(), 2, letter);
    }
    font.ranges.push_back(0);
    std::erase_if(wanted, has);
    found = true;
  }
  return found;
}

std::vector<const FallbackFonts::Font*> FallbackFonts::fonts() const {
  std::vector<const Font*> used;
  for (const auto& [file, font] : fonts_) {
    if (!font.ranges.empty()) used.push_back(&font);
  }
  return used;
}

void note_letters(std::string_view text) { static_cast<FallbackFonts*>(ImGui::GetIO().UserData)->note(text); }

}  // namespace wl

#include "viewer/panels/style.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "viewer/render/assets.hpp"

namespace wl {
namespace {

constexpr std::array<ImWchar, 9> kIconGlyphs{0xF002, 0xF0E2, 0xF112, 0xF12D, 0xF1FB, 0xF1FB, 0xF252, 0xF256};

ImFont* add_font(std::string_view file, float pixels, const ImWchar* glyphs, ImFontConfig config = {}) {
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 2;
  config.PixelSnapH = false;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()),
                                                    pixels, &config, glyphs);
}

/// Gives all digits one width, so that a counter does not shiver as it runs.
void even_out_digits(ImFont& face) {
#if IMGUI_VERSION_NUM >= 19200
  ImFontBaked& font = *face.GetFontBaked(face.LegacySize);
#else
  ImFont& font = face;
#endif
  const float width = font.FindGlyph('0')->AdvanceX;
  for (ImFontGlyph& glyph : font.Glyphs) {
    if (glyph.Codepoint < '0' || glyph.Codepoint > '9') continue;
    const float shift = (width - glyph.AdvanceX) / 2;
    glyph.X0 += shift;
    glyph.X1 += shift;
    glyph.AdvanceX = font.IndexAdvanceX[static_cast<int>(glyph.Codepoint)] = width;
  }
}

}  // namespace

ImU32 colour_of(Rgb rgb, float opacity) { return IM_COL32(rgb.r, rgb.g, rgb.b, std::lround(opacity * 255)); }

ImTextureID image_of(const Texture& texture) { return std::bit_cast<ImTextureID>(std::uintptr_t{texture.name()}); }

float Style::px(float length) const { return std::round(length * scale); }

void Style::build_fonts() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  ImFontConfig merged;
  merged.MergeMode = true;
  const auto add_text_font = [&](float pixels) {
    ImFont* const font = add_font(assets::text_font(), pixels, kTextGlyphs.data());
    for (const FallbackFonts::Font* fallback : fallbacks.fonts()) {
      ImFontConfig config = merged;
      config.FontNo = fallback->index;
      add_font(fallback->bytes, pixels, fallback->ranges.data(), config);
    }
    return font;
  };
  add_text_font(px(17));
  add_font(assets::icon_font(), px(15), kIconGlyphs.data(), merged);
  small = add_text_font(px(14));
  large = add_font(assets::text_font(), px(26), atlas.GetGlyphRangesDefault());
  if (!atlas.Build() && !fallbacks.fonts().empty()) {
    fallbacks.discard();
    return build_fonts();
  }
  unsigned char* texels = nullptr;
  glm::ivec2 size{};
  atlas.GetTexDataAsRGBA32(&texels, &size.x, &size.y);
  glyphs = Texture(Texture::Format::Rgba8, size, GL_LINEAR, texels);
  atlas.SetTexID(image_of(glyphs));
  for (ImFont* font : atlas.Fonts) even_out_digits(*font);
}

void Style::load_missing_letters() {
  if (fallbacks.update()) build_fonts();
}

void Style::set_scale(float new_scale) {
  if (new_scale == std::exchange(scale, new_scale)) return;
  build_fonts();
  ImGuiStyle& sizes = ImGui::GetStyle();
  sizes.WindowPadding = px(14, 12);
  sizes.WindowMinSize = {1, 1};
  sizes.FramePadding = px(10, 7);
  sizes.ItemSpacing = px(8, 8);
  sizes.ItemInnerSpacing = px(8, 4);
  sizes.CellPadding = px(4, 3);
  sizes.ScrollbarSize = px(10);
  sizes.GrabMinSize = px(12);
  sizes.WindowRounding = sizes.PopupRounding = px(10);
  sizes.FrameRounding = sizes.ChildRounding = sizes.GrabRounding = sizes.ScrollbarRounding = px(6);
}

void Style::set_theme(const Theme& new_theme) {
  if (&new_theme == std::exchange(theme, &new_theme)) return;
  const bool dark = theme->dark;
  const Rgb ink = Rgb::hex(dark ? 0xE9EDF5 : 0x1B2030);
  // Lighter than both the board and the outside of a bounded grid.
  const Rgb card = Rgb::hex(dark ? 0x252B3B : 0xFFFFFF);
  text = colour_of(ink);
  faint = colour_of(Rgb::hex(dark ? 0xA0A9BD : 0x646B7D));
  accent = colour_of(theme->accent);
  on_accent = colour_of(theme->background);
  hover = colour_of(ink, 0.1F);
  line = colour_of(ink, dark ? 0.14F : 0.2F);
  warning = colour_of(Rgb::hex(dark ? 0xF5C451 : 0xA66A00));
  error = colour_of(Rgb::hex(dark ? 0xFF8A80 : 0xC62828));

  const auto paint = [](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint(text, {ImGuiCol_Text});
  paint(faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  paint(colour_of(card, dark ? 0.96F : 0.985F), {ImGuiCol_WindowBg});
  paint(colour_of(card), {ImGuiCol_PopupBg});
  paint(line, {ImGuiCol_Border, ImGuiCol_Separator});
  paint(colour_of(ink, 0.07F), {ImGuiCol_FrameBg, ImGuiCol_Button});
  paint(colour_of(ink, 0.03F), {ImGuiCol_ChildBg});
  paint(hover, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderHovered});
  paint(colour_of(ink, 0.18F), {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_ScrollbarGrab});
  paint(colour_of(theme->accent, 0.28F), {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  paint(accent, {ImGuiCol_CheckMark});
  paint(colour_of(theme->accent, 0.45F), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  paint(0, {ImGuiCol_ScrollbarBg});
}

}  // namespace wl

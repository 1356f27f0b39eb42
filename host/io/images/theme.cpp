#include "host/io/images/theme.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "host/base/error.hpp"

namespace wl {
namespace {

// Each ramp moves steadily away from its background in lightness, so density reads without telling hues apart. The
// third theme also keeps to the blue-yellow axis, which the common kinds of colour blindness leave whole.
constexpr std::array kThemes{
    Theme{.name = "dark",
          .dark = true,
          .background = Rgb::hex(0x0B0E17),
          .ramp = {Rgb::hex(0x27306E), Rgb::hex(0x2A6BC4), Rgb::hex(0x22B8CF), Rgb::hex(0x8CF0C8), Rgb::hex(0xF4FFE8)},
          .trail = Rgb::hex(0x8A3FE0),
          .paste = Rgb::hex(0xFFB43C),
          .ghost = Rgb::hex(0xFF7A9E),
          .heat = {Rgb::hex(0x5A2A8C), Rgb::hex(0xD24B5A), Rgb::hex(0xFFC24A)},
          .outside = Rgb::hex(0x191D2A),
          .accent = Rgb::hex(0x3DD6C6)},
    Theme{.name = "light",
          .dark = false,
          .background = Rgb::hex(0xFBFAF6),
          .ramp = {Rgb::hex(0xC2D4E6), Rgb::hex(0x72A6D4), Rgb::hex(0x3A6CB8), Rgb::hex(0x283A84), Rgb::hex(0x12152E)},
          .trail = Rgb::hex(0xF5A65B),
          .paste = Rgb::hex(0x12995A),
          .ghost = Rgb::hex(0xC42B8E),
          .heat = {Rgb::hex(0xF7CB7C), Rgb::hex(0xE2613B), Rgb::hex(0x7A1250)},
          .outside = Rgb::hex(0xDEDCD5),
          .accent = Rgb::hex(0x1F6FD6)},
    Theme{.name = "colour-blind",
          .dark = true,
          .background = Rgb::hex(0x08090C),
          .ramp = {Rgb::hex(0x173A70), Rgb::hex(0x3F6FAE), Rgb::hex(0x9C9C94), Rgb::hex(0xDCC65C), Rgb::hex(0xFFF07A)},
          .trail = Rgb::hex(0x1668D8),
          .paste = Rgb::hex(0xA8E0FF),
          .ghost = Rgb::hex(0xF0763A),
          .heat = {Rgb::hex(0x1A4A9C), Rgb::hex(0xC07828), Rgb::hex(0xFFE070)},
          .outside = Rgb::hex(0x1E2026),
          .accent = Rgb::hex(0xF0C93C)},
    Theme{.name = "plain",
          .dark = false,
          .background = Rgb::hex(0xFFFFFF),
          .ramp = {Rgb::hex(0xD0D0D0), Rgb::hex(0x9C9C9C), Rgb::hex(0x686868), Rgb::hex(0x343434), Rgb::hex(0x000000)},
          .trail = Rgb::hex(0xF5A65B),
          .paste = Rgb::hex(0x12995A),
          .ghost = Rgb::hex(0xC42B8E),
          .heat = {Rgb::hex(0xF7CB7C), Rgb::hex(0xE2613B), Rgb::hex(0x7A1250)},
          .outside = Rgb::hex(0xE0E0E0),
          .accent = Rgb::hex(0x1F6FD6),
          .plain = true},
};

std::uint8_t mix_channel(std::uint8_t from, std::uint8_t to, double share) {
  return static_cast<std::uint8_t>(std::lround(std::lerp(from, to, share)));
}

}  // namespace

std::string colour_text(Rgb colour) { return fmt::format("#{:02x}{:02x}{:02x}", colour.r, colour.g, colour.b); }

Rgb mix_colours(Rgb from, Rgb to, double share) {
  return {mix_channel(from.r, to.r, share), mix_channel(from.g, to.g, share), mix_channel(from.b, to.b, share)};
}

Palette Theme::palette() const {
  Palette colours{background};
  for (std::size_t tone = 1; tone < colours.size(); ++tone) {
    const double place = static_cast<double>((tone - 1) * (ramp.size() - 1)) / static_cast<double>(colours.size() - 2);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
    colours[tone] = mix_colours(ramp[stop], ramp[stop + 1], place - static_cast<double>(stop));
  }
  return colours;
}

std::span<const Theme> themes() { return kThemes; }

const Theme& find_theme(std::string_view name) {
  if (name == "color-blind") name = "colour-blind";
  std::string names;
  for (const Theme& theme : kThemes) {
    if (theme.name == name) return theme;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", theme.name);
  }
  throw InputError(fmt::format("there is no theme named \"{}\"; the themes are {}", name, names));
}

std::vector<Tone> tone_curve(int level) {
  // Life spends its time between 1% (thin ash) and 40% (fresh soup), so an S-shaped curve gives that range most of
  // the ramp. The floor keeps a lone glider plain at any level. In small squares a single cell is already a large
  // share, and the curve eases off so that it does not take the brightest tone.
  constexpr double kFloor = 0.13;
  constexpr double kSteepness = 1.8;
  const double half_way = std::pow(std::max(0.105, std::ldexp(2.5, -2 * std::min(level, 8))), kSteepness);
  std::vector<Tone> tones(std::size_t{kFullShade} + 1);
  for (std::size_t shade = 1; shade < tones.size(); ++shade) {
    const double weight = std::pow(static_cast<double>(shade) / kFullShade, kSteepness);
    const double rise = weight * (1 + half_way) / (weight + half_way);
    tones[shade] = static_cast<Tone>(std::lround(1 + 254 * std::lerp(kFloor, 1.0, rise)));
  }
  return tones;
}

}  // namespace wl

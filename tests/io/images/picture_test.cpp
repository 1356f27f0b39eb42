#include "host/io/images/picture.hpp"

#include <gif_lib.h>
#include <gtest/gtest.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "host/base/error.hpp"
#include "host/engines/cpu/cpu_backend.hpp"
#include "host/io/images/gif.hpp"
#include "host/io/images/png.hpp"
#include "host/io/images/state_colours.hpp"
#include "host/model/rules/look.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

Picture picture_of(const Cells& cells, const BigRect& region, std::optional<PictureSize> size, const Rule& rule = {}) {
  const std::unique_ptr<Backend> board = make_cpu_backend({.rule = rule});
  board->load(cells);
  return take_picture(*board, frame_region(region, size));
}

Picture noise_picture(PictureSize size, unsigned seed) {
  std::mt19937 random(seed);
  Picture picture{size, std::vector<Tone>(static_cast<std::size_t>(size.width) * size.height)};
  for (Tone& tone : picture.tones) tone = static_cast<Tone>(random());
  return picture;
}

std::vector<Rgb> decode_png(const std::string& bytes, PictureSize expected) {
  png_image image{.version = PNG_IMAGE_VERSION};
  EXPECT_NE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()), 0) << image.message;
  EXPECT_EQ(image.width, expected.width);
  EXPECT_EQ(image.height, expected.height);
  image.format = PNG_FORMAT_RGB;
  std::vector<Rgb> pixels(std::size_t{image.width} * image.height);
  EXPECT_NE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr), 0) << image.message;
  return pixels;
}

double lightness(Rgb colour) { return 0.2126 * colour.r + 0.7152 * colour.g + 0.0722 * colour.b; }

TEST(Picture, ShowsCellsAsSquaresInTheMiddle) {
  const Picture picture = picture_of(draw("O./.O", {-1, 5}), {-1, 5, 2, 2}, PictureSize{6, 4});
  constexpr Tone kOn = 255;
  EXPECT_EQ(picture.tones, (std::vector<Tone>{0, kOn, kOn, 0,   0,   0,  //
                                              0, kOn, kOn, 0,   0,   0,  //
                                              0, 0,   0,   kOn, kOn, 0,  //
                                              0, 0,   0,   kOn, kOn, 0}));
}

TEST(Picture, PartsLargeCellsWithALine) {
  const Picture picture = picture_of(draw("OO"), {0, 0, 2, 1}, std::nullopt);
  EXPECT_EQ(picture.size.width, 32);
  EXPECT_EQ(std::ranges::count(picture.tones, 255), 2 * 15 * 15);
}

TEST(Picture, KeepsALoneGliderAtAnyScale) {
  for (const int bits : {12, 30, 59}) {
    const BigInt half = BigInt(1) << bits;
    const Picture picture = picture_of(draw(".O./..O/OOO"), {-half, -half, 2 * half, 2 * half}, PictureSize{64, 64});
    EXPECT_GT(picture.tones[32 * 64 + 32], 25) << bits;
    EXPECT_EQ(std::ranges::count(picture.tones, 0), 64 * 64 - 1) << bits;
  }
}

TEST(Framing, CoversTheRegionWithinTheSize) {
  std::mt19937_64 random(1);
  const auto number = [&] { return BigInt(BigInt(random() >> (1 + random() % 63)) << (random() % 3 * 40)); };
  for (int trial = 0; trial < 2000; ++trial) {
    const BigRect region{number() - number(), number() - number(), number() + 1, number() + 1};
    const PictureSize size{static_cast<int>(2 + random() % 3000), static_cast<int>(2 + random() % 3000)};
    const auto [view, side, framed, edges] = frame_region(region, size);
    ASSERT_LE(view.x << view.level, region.x);
    ASSERT_LE(view.y << view.level, region.y);
    ASSERT_GE((view.x + view.width) << view.level, region.x + region.width);
    ASSERT_GE((view.y + view.height) << view.level, region.y + region.height);
    ASSERT_GE(side, 1);
    ASSERT_LE(view.width * side, size.width);
    ASSERT_LE(view.height * side, size.height);
  }
}

TEST(Framing, RefusesWhatCannotBeDrawn) {
  EXPECT_THROW(frame_region({0, 0, 0, 5}), InputError);
  EXPECT_THROW(frame_region({0, 0, 5, 5}, PictureSize{0, 5}), InputError);
  EXPECT_THROW(frame_region({0, 0, 5, 5}, PictureSize{kMaxPictureSide + 1, 5}), LimitError);
}

TEST(Framing, LeavesAMarginButNotPastTheGrid) {
  const Census census{5, BigRect{-10, 0, 3, 3}};
  EXPECT_EQ(default_region(census, {}), (BigRect{-12, -2, 7, 7}));
  EXPECT_EQ(default_region(census, Grid::parse("T20,20")), (BigRect{-10, -2, 5, 7}));
}

TEST(Theme, DenserIsFurtherFromTheBackgroundInLightness) {
  for (const Theme& theme : themes()) {
    const Palette palette = theme.palette();
    const auto contrast = [&](int tone) { return std::abs(lightness(palette[tone]) - lightness(theme.background)); };
    EXPECT_GT(contrast(1), 25) << theme.name;
    for (int tone = 5; tone < 256; ++tone) ASSERT_GT(contrast(tone), contrast(tone - 4)) << theme.name << " " << tone;
  }
}

TEST(Theme, TonesRiseWithDensityAndOnlyEmptinessIsBackground) {
  for (const int level : {0, 1, 3, 10, 500}) {
    const std::vector<Tone> curve = tone_curve(level);
    EXPECT_TRUE(std::ranges::is_sorted(curve));
    EXPECT_EQ(curve[0], 0);
    EXPECT_GT(curve[1], 25);
    EXPECT_EQ(curve[kFullShade], 255);
  }
}

TEST(Theme, IsFoundByName) {
  EXPECT_EQ(&find_theme("color-blind"), &find_theme("colour-blind"));
  EXPECT_FALSE(find_theme("light").dark);
  EXPECT_THROW(find_theme("plaid"), InputError);
}

TEST(Png, ReadsBackAsTheThemesColours) {
  const Picture picture = noise_picture({37, 21}, 1);
  const Theme& theme = find_theme("light");
  std::vector<Rgb> colours(picture.tones.size());
  std::ranges::transform(picture.tones, colours.begin(), [&](Tone tone) { return theme.palette()[tone]; });
  EXPECT_EQ(decode_png(encode_png(picture, theme), picture.size), colours);
  EXPECT_EQ(decode_png(encode_png(picture.size, colours), picture.size), colours);
}

TEST(Gif, ReadsBackFrameByFrame) {
  const std::vector<Picture> frames{noise_picture({45, 30}, 1), noise_picture({45, 30}, 2)};
  std::string bytes;
  GifWriter writer([&](std::string_view more) { bytes += more; }, {45, 30}, themes().front(),
                   std::chrono::milliseconds(120));
  for (const Picture& frame : frames) writer.add(frame);
  writer.finish();

  std::string_view rest = bytes;
  const InputFunc read = [](GifFileType* file, GifByteType* into, int count) {
    std::string_view& source = *static_cast<std::string_view*>(file->UserData);
    const std::size_t copied = source.copy(reinterpret_cast<char*>(into), count);
    source.remove_prefix(copied);
    return static_cast<int>(copied);
  };
  const auto close = [](GifFileType* file) { DGifCloseFile(file, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&rest, read, nullptr));
  ASSERT_TRUE(gif);
  ASSERT_EQ(DGifSlurp(gif.get()), GIF_OK);
  ASSERT_EQ(gif->ImageCount, 2);
  for (int index = 0; index < 2; ++index) {
    const std::vector<Tone>& tones = frames[index].tones;
    EXPECT_TRUE(std::equal(tones.begin(), tones.end(), gif->SavedImages[index].RasterBits));
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(gif.get(), index, &control);
    EXPECT_EQ(control.DelayTime, 12);
  }
  const GifColorType live = gif->SColorMap->Colors[255];
  EXPECT_EQ((Rgb{live.Red, live.Green, live.Blue}), themes().front().ramp.back());
}

TEST(StateColours, AreTheRulesOwnInAPng) {
  const Theme& theme = themes().front();
  const Picture picture = picture_of(draw("A.BC"), {0, 0, 4, 1}, PictureSize{4, 1}, Rule::parse("345/2/4"));
  EXPECT_EQ(decode_png(encode_png(picture, theme), picture.size),
            (std::vector{Rgb::hex(0xFF0000), theme.background, Rgb::hex(0xFF8000), Rgb::hex(0xFFFF00)}));
}

TEST(StateColours, All256FitAGif) {
  const Rule rule = Rule::parse("/2/256");
  Cells cells;
  for (int state = 0; state < 256; ++state) cells.set_state({state, 0}, static_cast<State>(state));
  const Picture picture = picture_of(cells, {0, 0, 256, 1}, PictureSize{256, 1}, rule);
  std::string bytes;
  GifWriter writer([&](std::string_view more) { bytes += more; }, picture.size, themes().front());
  writer.add(picture);
  writer.finish();
  constexpr std::size_t kColourTable = 13;
  for (int state = 1; state < 256; ++state) {
    const RuleLook::Colour& colour = rule.look().colours[state];
    ASSERT_EQ(bytes.substr(kColourTable + std::size_t{3} * picture.tones[state], 3),
              std::string(colour.begin(), colour.end()));
  }
}

TEST(StateColours, StandOutFromEveryBackgroundAndFromEachOther) {
  for (const char* name : {"LifeSuper", "LifeInvestigator", "WireWorld", "Nobili32"}) {
    const Rule rule = Rule::parse(name, {.marks = true});
    const int states = rule.shape().states;
    const std::vector<Tone> far_out = rule_tone_curve(20, states);
    for (const Theme& theme : themes()) {
      const Palette palette = rule_palette(theme, rule);
      const auto contrast = [&](Tone tone) {
        return std::abs(lightness_of(palette[tone]) - lightness_of(theme.background));
      };
      std::set<RuleLook::Colour> distinct;
      for (int number = 1; number < states; ++number) {
        const auto state = static_cast<State>(number);
        const Tone full = tone_of_state(state, states);
        EXPECT_EQ(far_out[state_shade(kFullShade, state)], full);
        EXPECT_GE(contrast(full), 18) << name << " " << theme.name << " " << +state;
        EXPECT_GE(contrast(far_out[state_shade(1, state)]), 12) << name << " " << theme.name << " " << +state;
        distinct.insert({palette[full].r, palette[full].g, palette[full].b});
      }
      EXPECT_EQ(distinct.size(), states - 1) << name << " " << theme.name;
    }
  }
}

TEST(StateColours, ShowASignalInItsWireFromFarAway) {
  const Rule rule = Rule::parse("WireWorld");
  const Picture picture = picture_of(draw("CCCCCBACCCCC"), {0, 0, 12, 4}, PictureSize{3, 2}, rule);
  const auto state_of_tone = [](Tone tone) { return (tone + 84) / 85; };
  EXPECT_EQ(state_of_tone(picture.tones[0]), 3);
  EXPECT_EQ(state_of_tone(picture.tones[1]), 1);
  EXPECT_LT(picture.tones[0], tone_of_state(3, 4));
}

}  // namespace
}  // namespace wl

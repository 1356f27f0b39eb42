#include "host/services/session/shading.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "host/io/images/state_colours.hpp"
#include "tests/services/session/sitting.hpp"

namespace wl {
namespace {

std::vector<Shade> random_samples(double density, int level, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::binomial_distribution<int> count(1 << (2 * level), density);
  std::vector<Shade> samples(4000);
  for (Shade& sample : samples) sample = shade_of(count(random), level);
  return samples;
}

Tone tone_under(const Shading& shading, Shade shade, int states) { return shading.tones({&shade, 1}, states).front(); }

TEST(FittedShading, ASoupOfAnyDensityIsNeitherFlatNorGlaring) {
  for (const int level : {3, 5}) {
    for (const double density : {0.03, 0.15, 0.5}) {
      std::vector<Shade> samples = random_samples(density, level);
      const Shading shading = fit_shading(samples, level, 2);
      std::erase(samples, 0);
      std::ranges::sort(samples);
      const int low = tone_under(shading, samples[samples.size() / 20], 2);
      const int high = tone_under(shading, samples[samples.size() * 19 / 20], 2);
      EXPECT_GT(high - low, 50) << density << " at level " << level;
      EXPECT_LT(high, 165) << density << " at level " << level;
      EXPECT_LT(shading.sparse, density);
      EXPECT_GT(shading.dense, density);
    }
  }
}

TEST(FittedShading, TheThinEdgeOfASoupDoesNotFlattenTheRest) {
  std::vector<Shade> samples = random_samples(0.5, 5);
  const Shading inside = fit_shading(samples, 5, 2);
  samples.insert(samples.end(), 50, shade_of(8, 5));
  EXPECT_GT(fit_shading(samples, 5, 2).slope(), inside.slope() * 0.8);
}

TEST(FittedShading, SingleCellsAreDimmedOnlyInACrowd) {
  EXPECT_LT(tone_under(fit_shading(random_samples(0.5, 0), 0, 2), kFullShade, 2), 180);
  EXPECT_EQ(tone_under(fit_shading(random_samples(0.03, 0), 0, 2), kFullShade, 2), 255);
  EXPECT_EQ(tone_under(fit_shading(std::vector<Shade>(100, kFullShade), 0, 2), kFullShade, 2), 255);
  const Shade wire = state_shade(kFullShade, 3);
  EXPECT_EQ(tone_under(fit_shading(std::vector<Shade>(4000, wire), 0, 4), wire, 4), tone_of_state(3, 4));
}

TEST(FittedShading, LifeIsAlwaysVisibleAndKeepsItsState) {
  for (const int level : {1, 4, 9, 5000}) {
    for (const Shade shade : {Shade{0}, Shade{1}, Shade{300}, kFullShade}) {
      const Shading shading = fit_shading(std::vector<Shade>(4000, shade), level, 2);
      EXPECT_EQ(tone_under(shading, 0, 2), 0);
      EXPECT_GE(tone_under(shading, 1, 2), 20);
      EXPECT_GT(tone_under(shading, kFullShade, 2), tone_under(shading, 1, 2));
      const Shading coloured = fit_shading(std::vector<Shade>(4000, state_shade(shade, 2)), level, 4);
      EXPECT_GT(tone_under(coloured, state_shade(1, 2), 4), tone_of_state(1, 4));
      EXPECT_LE(tone_under(coloured, state_shade(kFullShade, 2), 4), tone_of_state(2, 4));
    }
  }
}

TEST(FittedShading, IgnoresSmallChangesAndFollowsLargeOnesAtOnce) {
  const Shading ash = fit_shading(random_samples(0.03, 5), 5, 2);
  const Shading other_ash = fit_shading(random_samples(0.03, 5, 2), 5, 2);
  ASSERT_NE(ash, other_ash);
  EXPECT_EQ(steadied_shading(ash, other_ash), ash);
  const Shading followed = steadied_shading(fit_shading(random_samples(0.5, 5), 5, 2), ash);
  EXPECT_LT(followed.sparse, 0.03);
  EXPECT_LT(followed.dense, 0.06);
}

TEST(FittedShading, BandsAreFewAndSpreadOverTheLife) {
  EXPECT_EQ(bands_to_fit({3, 5, 40, 80}), (std::vector{Rect{3, 5, 40, 80}}));
  EXPECT_TRUE(bands_to_fit({}).empty());
  for (const Rect& area : {Rect{0, 100, 3840, 2100}, Rect{7, 9, 107, 251}, Rect{0, 0, 5000, 9}}) {
    std::int64_t samples = 0;
    std::int64_t bottom = area.top;
    for (const Rect& band : bands_to_fit(area)) {
      EXPECT_EQ(band.clipped(area), band);
      EXPECT_GE(band.top, std::exchange(bottom, band.bottom));
      samples += band.width() * band.height();
    }
    EXPECT_GE(bottom, area.bottom - area.height() / 8);
    EXPECT_LE(samples, 40'000);
  }
}

TEST(FittedShading, FollowsTheBoardInViewAndHoldsStillOverItsNoise) {
  Sitting sitting({.grid = "torus", .soup = Size{2048, 2048}, .density = 0.2});
  const auto shading = [&] { return sitting.session.frame()->shading; };
  ASSERT_GT(sitting.session.frame()->view.level, 1);
  EXPECT_LT(shading().sparse, 0.2);
  EXPECT_GT(shading().dense, 0.2);
  EXPECT_LT(shading().dense, 0.45);
  const Shading fresh = shading();
  sitting.session.playback().go_to(100);
  sitting.settle();
  EXPECT_LT(shading().sparse, fresh.sparse / 2);
  const Shading before = shading();
  sitting.perform({Action::NextGeneration});
  EXPECT_NEAR(tone_under(shading(), kFullShade / 10, 2), tone_under(before, kFullShade / 10, 2), 2);
}

}  // namespace
}  // namespace wl

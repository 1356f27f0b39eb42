#include "host/services/session/screens.hpp"

#include <gtest/gtest.h>

#include <array>

namespace wl {
namespace {

TEST(Screens, AWindowTakesFourFifthsOfThePrimaryScreenOnX11) {
  const std::array screens{Screen{{3840, 2160}, 2}, Screen{{1280, 1000}, 1}};
  EXPECT_EQ(default_window_size(screens, false), glm::ivec2(3072, 1728));
  EXPECT_EQ(default_window_size({}, false), glm::ivec2(1280, 800));
}

TEST(Screens, AWindowFitsEveryScreenOnceWaylandHasScaledIt) {
  const std::array screens{Screen{{3840, 2160}, 2}, Screen{{1280, 1600}, 1}};
  EXPECT_EQ(default_window_size(std::span(screens).first(1), true), glm::ivec2(1536, 864));
  EXPECT_EQ(default_window_size(screens, true), glm::ivec2(1024, 864));
}

TEST(Screens, ARememberedWindowIsCutDownToASmallerScreen) {
  const std::array screens{Screen{{1280, 1000}, 1}};
  EXPECT_EQ(remembered_window_size({3000, 700}, screens, false), glm::ivec2(1280, 700));
}

TEST(Screens, DrawingKeepsUpWithTheFastest) {
  const std::array screens{Screen{.refresh_rate = 0}, Screen{.refresh_rate = 144}};
  EXPECT_DOUBLE_EQ(least_draw_interval(std::span(screens).first(1)), 1.0 / 120);
  EXPECT_DOUBLE_EQ(least_draw_interval(screens), 1.0 / 288);
}

}  // namespace
}  // namespace wl

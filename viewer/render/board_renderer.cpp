#include "viewer/render/board_renderer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "host/services/session/hexagons.hpp"
#include "viewer/render/assets.hpp"

namespace wl {
namespace {

glm::ivec2 samples_of(const View& view) { return {view.width, view.height}; }

int clamped_shift(const BigInt& samples) {
  constexpr int kBeyondAnyScreen = 1 << 20;
  return static_cast<int>(std::clamp(samples, BigInt(-kBeyondAnyScreen), BigInt(kBeyondAnyScreen)).get_si());
}

/// Runs the program in use on `area` of the target, and fills the rest with `ground`. Most of a screen is usually
/// empty, and software OpenGL fills many times faster than it shades.
void shade_within(const Rect& area, Rgb ground, float alpha) {
  glClearColor(gl_share(ground.r), gl_share(ground.g), gl_share(ground.b), alpha);
  // Always, since Mesa places the first thing drawn after a resize by the old height.
  glClear(GL_COLOR_BUFFER_BIT);
  if (area.empty()) return;
  glEnable(GL_SCISSOR_TEST);
  glScissor(static_cast<GLint>(area.left), static_cast<GLint>(area.top), static_cast<GLsizei>(area.width()),
            static_cast<GLsizei>(area.height()));
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDisable(GL_SCISSOR_TEST);
}

/// The pixels that `box` touches and two more all round, counted from the bottom of the screen as OpenGL does.
Rect pixels_around(const PixelBox& box, glm::ivec2 screen) {
  const glm::ivec2 min(glm::clamp(box.min - 2.0, Pixel(0), Pixel(screen)));
  const glm::ivec2 max(glm::clamp(box.max + 3.0, Pixel(0), Pixel(screen)));
  return {min.x, screen.y - max.y, max.x, screen.y - min.y};
}

double grid_line_strength(const Camera& camera, const Looks& looks) {
  return looks.grid_lines ? std::clamp((camera.zoom() - 2) / 1.25, 0.0, 1.0) : 0.0;
}

/// Where a corner of cells lies among the samples of `view`.
Pixel place_among_samples(const View& view, Point corner) {
  constexpr int kFractionBits = 5;
  const auto place = [&view](std::int64_t cell, const BigInt& first) {
    return std::ldexp(clamped_shift(((BigInt(cell) << kFractionBits) >> view.level) - (first << kFractionBits)),
                      -kFractionBits);
  };
  return {place(corner.x, view.x), place(corner.y, view.y)};
}

}  // namespace

BoardRenderer::BoardRenderer()
    : colour_programs_(assets::cover_vertex_shader(), assets::colour_fragment_shader()),
      board_programs_(assets::cover_vertex_shader(), assets::board_fragment_shader()),
      hexagon_programs_(assets::cover_vertex_shader(), assets::hexagons_fragment_shader()),
      palette_(Texture::Format::Rgb8, {256, 1}) {}

void BoardRenderer::colour(const Frame& frame, GLuint shades, const Looks& looks) {
  const View& view = frame.view;
  const View earlier = last_ ? last_->view : View{};
  const Theme& theme = *looks.theme;
  const int states = frame.rule.shape().states;
  if (rule_colours_.update(theme, frame.rule)) {
    palette_.upload(palette_.size(), rule_colours_.palette().data());
    if (states > 2) trails_ = {};  // These trails are made of the old colours.
  }

  std::swap(colours_, earlier_colours_);
  if (const glm::ivec2 needed = glm::max(colours_.size(), samples_of(view)); needed != colours_.size()) {
    // With some to spare, because a zoom changes the number of samples in every frame.
    colours_ = Texture(Texture::Format::Rgba8, (needed / 256 + 1) * 256, GL_LINEAR);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, target_.get());
  glBindVertexArray(no_vertices_.get());
  looks.activity ? activity_.measure(frame, shades) : activity_.clear();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colours_.name(), 0);
  glViewport(0, 0, view.width, view.height);

  if (!looks.trails) trails_ = {};
  if (looks.activity) trails_ = {};
  const double fade = looks.activity ? 1 : trails_.fade(frame);
  const glm::ivec2 shift(clamped_shift(view.x - earlier.x), clamped_shift(view.y - earlier.y));
  const Rect trails = fade < 1 ? last_->used.moved(-shift.x, -shift.y) : Rect{};
  // With room for halos.
  const Rect lit = live_samples(frame).joined(activity_.used());
  const Rect used = (lit.empty() ? lit : lit.grown(1)).joined(trails).clipped({0, 0, view.width, view.height});
  const ShaderProgram& program = colour_programs_.use({{"DENSITY", view.level > 0},
                                                       {"GLOW", view.level > 2},
                                                       {"MEMORY", fade < 1},
                                                       {"STATES", states > 2},
                                                       {"ACTIVITY", looks.activity}});
  program.bind("shades", 0, shades);
  program.bind("activity", 1, activity_.texture());
  program.bind("palette", 2, palette_.name());
  program.bind("previous", 3, earlier_colours_.name());
  program.set("size", samples_of(view));
  program.set("previous_size", samples_of(earlier));
  program.set("shift", shift);
  program.set("fade", fade);
  program.set("sparse_octave", std::log2(frame.shading.sparse));
  program.set("slope", frame.shading.slope());
  program.set("dimmest", frame.shading.dimmest);
  program.set("state_tones", static_cast<double>(tone_of_state(1, states)));
  program.set("still_colour", still_colour(theme));
  program.set("low_heat", theme.heat[0]);
  program.set("middle_heat", theme.heat[1]);
  program.set("high_heat", theme.heat[2]);
  // A rule file may colour even two states.
  const bool themed = frame.rule.look().colours.empty();
  const Rgb live = rule_colours_.of_state(1);
  program.set("ageing", looks.trails && themed ? 0.3 : 0.0);
  program.set("background", theme.background);
  program.set("trail_colour", themed ? theme.trail : mix_colours(theme.background, live, 0.4));
  program.set("halo_colour", themed ? theme.ramp[2] : live);
  program.set("glow", view.level > 3 ? 1.0 : 0.6);
  shade_within(used, theme.background, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  last_ = Coloured{view, frame.grid, used};
}

void BoardRenderer::draw_hexagons(const Camera& camera, const Looks& looks) {
  const Theme& theme = *looks.theme;
  const View view = last_ ? last_->view : View{};
  // The hexagons are counted from the screen's corner, since the frame's may be further away than a float can count.
  const bool corners = camera.zoom() >= kHexagonZoom && view.level == 0;
  const View counted = corners ? camera.view() : view;
  const Placement placement = camera.place(counted);

  // An infinite side reaches past any screen, however far out the camera is.
  constexpr double kEndless = 1e30;
  const Grid grid = last_ ? last_->grid : Grid{};
  const Rect bounds = grid.bounds();
  PixelBox edge{place_among_samples(counted, {bounds.left, bounds.top}),
                place_among_samples(counted, {bounds.right, bounds.bottom})};
  if (grid.width == 0) edge.min.x = -kEndless, edge.max.x = kEndless;
  if (grid.height == 0) edge.min.y = -kEndless, edge.max.y = kEndless;

  glViewport(0, 0, camera.size().x, camera.size().y);
  const ShaderProgram& program = hexagon_programs_.use({{"CORNERS", corners}});
  program.bind("colours", 0, colours_.name());
  program.set("screen_height", static_cast<double>(camera.size().y));
  program.set("size", Pixel(samples_of(view)));
  program.set("shift", Pixel(clamped_shift(counted.x - view.x), clamped_shift(counted.y - view.y)));
  program.set("origin", placement.origin);
  program.set("sample_side", placement.sample_side);
  program.set("line_strength", grid_line_strength(camera, looks));
  program.set("background", theme.background);
  program.set("ink", theme.ramp.back());
  program.set("outside", theme.outside);
  program.set("grid_min", edge.min);
  program.set("grid_max", edge.max);
  glBindVertexArray(no_vertices_.get());
  shade_within({0, 0, camera.size().x, camera.size().y}, theme.background, 1);
}

void BoardRenderer::draw(const Camera& camera, const Looks& looks) {
  if (camera.hexagonal()) return draw_hexagons(camera, looks);
  const Theme& theme = *looks.theme;
  const View view = last_ ? last_->view : View{};
  const Placement placement = camera.place(view);

  // The lines are placed as samples are, so that the two round alike. Every tenth is heavier.
  View tens = camera.view();
  for (BigInt* place : {&tens.x, &tens.y}) *place -= mpz_fdiv_ui(place->get_mpz_t(), 10);
  const Placement lines = camera.place(tens);

  // An infinite side reaches past any screen, however far out the camera is.
  const Grid grid = last_ ? last_->grid : Grid{};
  PixelBox edge = camera.box_of(BigRect::from(grid.bounds()));
  const Pixel beyond = Pixel(camera.size()) + 8.0;
  if (grid.width == 0) edge.min.x = -8, edge.max.x = beyond.x;
  if (grid.height == 0) edge.min.y = -8, edge.max.y = beyond.y;

  glViewport(0, 0, camera.size().x, camera.size().y);
  const double line_strength = grid_line_strength(camera, looks);
  const bool whole = placement.sample_side == std::round(placement.sample_side);
  const bool edge_in_sight =
      edge.min.x > 0 || edge.min.y > 0 || edge.max.x < camera.size().x || edge.max.y < camera.size().y;
  const ShaderProgram& program =
      board_programs_.use({{"BLEND", !whole}, {"LINES", line_strength > 0}, {"EDGE", edge_in_sight}});
  program.bind("colours", 0, colours_.name());
  program.set("screen_height", static_cast<double>(camera.size().y));
  program.set("size", Pixel(samples_of(view)));
  program.set("origin", placement.origin);
  program.set("sample_side", placement.sample_side);
  program.set("line_origin", lines.origin);
  program.set("cell_side", lines.sample_side);
  program.set("line_strength", line_strength);
  program.set("background", theme.background);
  program.set("ink", theme.ramp.back());
  program.set("outside", theme.outside);
  program.set("grid_min", glm::floor(edge.min + 0.501));
  program.set("grid_max", glm::floor(edge.max + 0.501));
  glBindVertexArray(no_vertices_.get());
  const Rect used = last_ ? last_->used : Rect{};
  const PixelBox life{placement.origin + Pixel(used.left, used.top) * placement.sample_side,
                      placement.origin + Pixel(used.right, used.bottom) * placement.sample_side};
  shade_within(pixels_around(edge_in_sight || line_strength > 0 ? edge : life, camera.size()),
               edge_in_sight ? theme.outside : theme.background, 1);
}

}  // namespace wl

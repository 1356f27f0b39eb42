#include "viewer/render/activity_map.hpp"

#include <glm/common.hpp>

#include "viewer/render/assets.hpp"

namespace wl {

ActivityMap::ActivityMap() : programs_(assets::cover_vertex_shader(), assets::activity_fragment_shader()) {}

void ActivityMap::measure(const Frame& frame, GLuint shades) {
  const glm::ivec2 size(frame.view.width, frame.view.height);
  const int states = frame.rule.shape().states;
  const HeatCarry carry = last_ ? heat_carry(*last_, frame) : HeatCarry{};
  const HeatScale scale = heat_scale(frame.view.level, states);

  std::swap(heat_, earlier_heat_);
  if (const glm::ivec2 needed = glm::max(heat_.size(), size); needed != heat_.size()) {
    heat_ = Texture(Texture::Format::Rg16, (needed / 256 + 1) * 256);
  }
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, heat_.name(), 0);
  glViewport(0, 0, size.x, size.y);
  const ShaderProgram& program = programs_.use({{"STATES", states > 2}});
  program.bind("shades", 0, shades);
  program.bind("previous", 1, earlier_heat_.name());
  program.set("previous_size", carry.kept ? Pixel(last_->view.width, last_->view.height) : Pixel());
  program.set("scale", carry.scale);
  program.set("offset", carry.offset);
  program.set("unit", scale.unit);
  program.set("most", scale.most);
  // The change in chaos is itself random. Rising faster than it falls, the heat is steady and yet shows one step.
  program.set("warming", carry.compared ? 0.7 : 0.0);
  program.set("cooling", carry.cools ? 0.15 : 0.0);
  glDrawArrays(GL_TRIANGLES, 0, 3);

  const Pixel min = glm::floor((Pixel(used_.left, used_.top) - carry.offset) / carry.scale);
  const Pixel max = glm::ceil((Pixel(used_.right, used_.bottom) - carry.offset) / carry.scale);
  const Rect warm{std::lround(min.x), std::lround(min.y), std::lround(max.x), std::lround(max.y)};
  used_ = live_samples(frame).joined(carry.kept && !used_.empty() ? warm : Rect{}).clipped({0, 0, size.x, size.y});
  last_ = frame;
}

void ActivityMap::clear() {
  heat_ = {};
  earlier_heat_ = {};
  last_.reset();
  used_ = {};
}

}  // namespace wl

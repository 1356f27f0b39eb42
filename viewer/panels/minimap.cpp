#include "viewer/panels/minimap.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "host/services/session/hexagons.hpp"

namespace wl {

glm::ivec2 minimap_size(const Style& style) { return to_pixel(style.px(200, 132)); }

void Minimap::develop(const std::shared_ptr<const Overview>& overview, const Palette& palette, int states) {
  if (overview == overview_ && palette == palette_) return;
  const Shading fitted = fit_shading(overview->samples, overview->view.level, states);
  const bool same_scale = overview_ && overview_->view.level == overview->view.level;
  shading_ = same_scale ? steadied_shading(shading_, fitted) : fitted;
  overview_ = overview;
  palette_ = palette;
  // So small a picture needs its faintest life brighter than the board's.
  Shading lifted = shading_;
  lifted.dimmest = std::max(lifted.dimmest, 0.25);
  std::vector<Rgb> colours(overview->samples.size());
  std::ranges::transform(lifted.tones(overview->samples, states), colours.begin(),
                         [&](Tone tone) { return palette[tone]; });
  texture_ = Texture(Texture::Format::Rgb8, {overview->view.width, overview->view.height},
                     overview->camera.zoom() >= 1 ? GL_NEAREST : GL_LINEAR, colours.data());
}

void Minimap::draw(const Ui& ui) {
  const Style& style = ui.style;
  const Frame& frame = *ui.session.frame();
  if (!frame.overview || ui.cramped()) return;
  develop(frame.overview, ui.colours.palette(), frame.rule.shape().states);
  const Camera& map = overview_->camera;
  const Card card("minimap", {ui.screen().x - ui.margin(), ui.margin()}, {1, 0}, style.px(6, 6), {}, kHudFlags);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Pixel size = map.size();
  ImGui::InvisibleButton("map", to_im(size));
  const bool dragged = ImGui::IsItemActive() && ImGui::IsMouseDragging(0);
  if (ImGui::IsItemActivated() || (dragged && to_pixel(ImGui::GetIO().MouseDelta) != Pixel{})) {
    ui.session.look_at(map.spot_at(to_pixel(ImGui::GetIO().MousePos - corner)), dragged);
  }

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Placement placement = map.place(overview_->view);
  const Pixel extent = Pixel(texture_.size()) * placement.sample_side;
  const int first_vertex = list.VtxBuffer.Size;
  list.AddImageRounded(image_of(texture_), corner, corner + to_im(size), to_im(-placement.origin / extent),
                       to_im((size - placement.origin) / extent), IM_COL32_WHITE, style.px(5));
  for (int index = first_vertex; map.hexagonal() && index < list.VtxBuffer.Size; ++index) {
    ImDrawVert& vertex = list.VtxBuffer[index];
    vertex.uv = to_im(unslanted(to_pixel(vertex.pos - corner) - placement.origin) / extent);
  }

  // The mark never shrinks to nothing, and waits at the edge when the view is off the map.
  const Camera& camera = ui.session.camera();
  const Pixel least(style.px(7));
  const Pixel min = glm::clamp(map.pixel_of(camera.spot_at({0, 0})), Pixel(0), size);
  const Pixel max = glm::clamp(map.pixel_of(camera.spot_at(camera.size())), Pixel(0), size);
  const Pixel half = glm::max(max - min, least) / 2.0;
  const Pixel middle = glm::clamp((min + max) / 2.0, half, size - half);

  const ImVec2 from = corner + to_im(glm::round(middle - half));
  const ImVec2 to = corner + to_im(glm::round(middle + half));
  list.AddRect(from - style.px(1, 1), to + style.px(1, 1), colour_of(style.theme->background, 0.6F), style.px(3), 0,
               style.px(1));
  list.AddRect(from, to, max - min == size ? style.line : style.text, style.px(2), 0, style.px(1));
}

}  // namespace wl

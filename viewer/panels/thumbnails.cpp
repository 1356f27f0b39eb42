#include "viewer/panels/thumbnails.hpp"

#include <algorithm>
#include <cmath>

namespace wl {

void Thumbnails::draw(const Ui& ui, const std::shared_ptr<const Thumbnail>& thumbnail, ImVec2 corner, ImVec2 size) {
  constexpr std::size_t kMostKept = 200;
  const Style& style = ui.style;
  corner = {std::round(corner.x), std::round(corner.y)};
  size = {std::floor(size.x), std::floor(size.y)};
  if (!ui.drawn || !ImGui::IsRectVisible(corner, corner + size)) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + size, colour_of(style.theme->background), style.px(4));
  // A light theme's board is as white as its panels.
  if (!style.theme->dark) list.AddRect(corner, corner + size, style.hover, style.px(4));
  const float side = std::min(size.x, size.y);
  const float margin = std::max(style.px(2), std::round(side / 24));
  const PictureSize pixels{static_cast<int>(size.x - 2 * margin), static_cast<int>(size.y - 2 * margin)};
  if (!thumbnail || pixels.width <= 0 || pixels.height <= 0) return;

  const int frame = ImGui::GetFrameCount();
  if (developed_.size() > kMostKept) {
    std::erase_if(developed_, [frame](const auto& entry) { return entry.second.frame != frame; });
  }
  Developed& developed = developed_[{thumbnail, pixels.width, pixels.height}];
  developed.frame = frame;
  if (style.theme != std::exchange(developed.theme, style.theme)) {
    const Picture picture = develop_thumbnail(*thumbnail, pixels, static_cast<int>(std::max(style.px(6), side / 14)));
    const Palette palette = picture.palette(*style.theme);
    std::vector<Rgb> colours(picture.tones.size());
    std::ranges::transform(picture.tones, colours.begin(), [&palette](Tone tone) { return palette[tone]; });
    developed.texture = Texture(Texture::Format::Rgb8, {pixels.width, pixels.height}, GL_NEAREST, colours.data());
  }
  const ImVec2 inset{margin, margin};
  list.AddImage(image_of(developed.texture), corner + inset, corner + size - inset);
}

}  // namespace wl

#include "viewer/panels/overlays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>

#include "host/engines/table.hpp"
#include "host/services/session/hexagon_outline.hpp"
#include "host/services/session/hexagons.hpp"
#include "host/services/timeline/carried_cells.hpp"

namespace wl {
namespace {

void shade_hexagons(const Camera& camera, const Rect& cells, ImU32 fill, ImU32 outline, float thickness) {
  const auto [edge, parts] = hexagon_outline(camera, cells);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  // Smoothed edges would show as seams between the parts.
  const ImDrawListFlags flags = std::exchange(list.Flags, list.Flags & ~ImDrawListFlags_AntiAliasedFill);
  for (const auto& [a, b, c, d] : parts) list.AddQuadFilled(to_im(a), to_im(b), to_im(c), to_im(d), fill);
  list.Flags = flags;
  // Line by line, since one path could pass ImGui's 16-bit indices. It moves each by half a pixel.
  for (std::size_t i = 0; i < edge.size(); ++i) {
    list.AddLine(to_im(edge[i] - 0.5), to_im(edge[(i + 1) % edge.size()] - 0.5), outline, thickness);
  }
}

/// At least a pixel each way, and cut off just outside the screen.
void shade_cells(const Camera& camera, const Rect& cells, ImU32 fill, ImU32 outline, float thickness = 1) {
  if (camera.hexagonal()) return shade_hexagons(camera, cells, fill, outline, thickness);
  const PixelBox box = camera.box_of(BigRect::from(cells));
  const Pixel beyond = Pixel(camera.size()) + 8.0;
  const Pixel min = glm::clamp(glm::floor(box.min + 0.501), Pixel(-8), beyond);
  const Pixel max = glm::clamp(glm::floor(box.max + 0.501), min + 1.0, beyond + 1.0);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled(to_im(min), to_im(max), fill);
  list.AddRect(to_im(min - 1.0), to_im(max), outline, 0, 0, thickness);
}

/// What each state of `rule` looks like while it floats over this board.
std::vector<ImU32> floating_inks(const Ui& ui, const Rule& rule) {
  const Rule& own = ui.session.frame()->rule;
  const bool themed = own.look().colours.empty();
  // Empty cells have a colour too, since a texture that is made smaller mixes them in.
  std::vector<ImU32> inks(rule.shape().states, colour_of(themed ? ui.style.theme->paste : ui.colours.of_state(1), 0));
  for (std::size_t state = 1; state < inks.size(); ++state) {
    const State carried = carried_state(rule, own, static_cast<State>(state));
    if (carried != 0)
      inks[state] = themed ? colour_of(ui.style.theme->paste) : colour_of(ui.colours.of_state(carried), 0.8F);
  }
  return inks;
}

void draw_clip_as_hexagons(const Camera& camera, const Clip& clip, Point corner, const std::vector<ImU32>& inks) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const std::array<Pixel, 6> corners = hexagon_corners(camera);
  const double side = std::exp2(camera.zoom());
  const auto draw_stack = [&](Stack stack) {
    const StackStates states = states_of(stack);
    const Pixel first =
        camera.pixel_of(Spot::middle_of({corner.x + stack[0].corner.x, corner.y + stack[0].corner.y, 1, 1}));
    for (int y = 0; y < kBlockSide; ++y) {
      for (int x = 0; x < kBlockSide; ++x) {
        if (states[y][x] == 0) continue;
        const Pixel middle = first + slanted(Pixel(x, y)) * side;
        for (const Pixel& offset : corners) list.PathLineTo(to_im(middle + offset * 0.92));
        list.PathFillConvex(inks[states[y][x]]);
      }
    }
  };
  clip.cells.read(narrowed_cells(camera.view()).moved(-corner.x, -corner.y),
                  [&](std::span<const Block> blocks) { for_each_stack(blocks, draw_stack); });
}

void draw_tiles(const Ui& ui) {
  const Style& style = ui.style;
  const Camera& camera = ui.session.camera();
  const Frame& frame = *ui.session.frame();
  constexpr std::size_t kMostTiles = 20'000;
  const std::size_t awake = std::ranges::count_if(frame.tiles, &TileState::awake);
  std::string caption =
      fmt::format("{} of {} tiles in view are awake", with_separators(awake), with_separators(frame.tiles.size()));
  if (const EngineInfo& engine = engine_info(frame.backend); !engine.uses_tiles) {
    caption = fmt::format("{} holds the board now, and has no tiles", engine.label);
  }
  if (frame.tiles.size() > kMostTiles) {
    caption += "; zoom in to see them";
  } else {
    const ImU32 lit = (style.warning & ~IM_COL32_A_MASK);
    for (const TileState& tile : frame.tiles) {
      const bool roomy = static_cast<double>(tile.rect.width()) * std::exp2(camera.zoom()) >= 6;
      const ImU32 outline = tile.awake ? lit | IM_COL32(0, 0, 0, 150) : style.line;
      shade_cells(camera, tile.rect, tile.awake ? lit | IM_COL32(0, 0, 0, roomy ? 26 : 80) : 0, roomy ? outline : 0);
    }
  }
  if (!ui.session.looks().panels) return;
  const float palette_width = frame.rule.shape().states > 2 ? style.px(220) : 0;
  const Card card("tiles", {ui.screen().x - ui.margin() - palette_width, ui.margin() + style.px(152)}, {1, 0},
                  style.px(12, 7), {}, kHudFlags | ImGuiWindowFlags_NoInputs);
  label(caption, style.text, style.small);
}

}  // namespace

void Overlays::draw(const Ui& ui) {
  const Style& style = ui.style;
  Session& session = ui.session;
  if (!session.frame()) return;
  if (session.looks().tiles) draw_tiles(ui);
  if (const std::optional<Rect>& selection = session.editor().selection()) {
    shade_cells(session.camera(), *selection, colour_of(style.theme->accent, 0.16F), style.accent, style.px(1));
  }
  const ObjectList& objects = session.objects();
  if (objects.is_open() && objects.visited() && !objects.edited() &&
      objects.generation() == session.frame()->generation) {
    shade_cells(session.camera(), objects.visited()->box.grown(1), 0, style.accent, style.px(2));
  }
  draw_floating(ui);
  const bool pen = session.tool() == Tool::Draw || session.tool() == Tool::Erase || session.tool() == Tool::Pick;
  if (pen && session.pointer() && !floating_ && session.camera().zoom() >= 2) {
    if (const std::optional<Point> cell = session.pointed_cell()) {
      shade_cells(session.camera(), Rect::at(*cell, 1, 1), 0, style.accent, style.px(1));
    }
  }
}

void Overlays::develop(const Ui& ui) {
  const std::shared_ptr<const Floating>& floating = ui.session.editor().floating();
  const bool same_cells = floating == std::exchange(floating_, floating);
  if (!floating) return;
  std::vector<ImU32> inks = floating_inks(ui, floating->rule);
  if (same_cells && inks == inks_) return;
  inks_ = std::move(inks);
  const Silhouette& picture = floating->silhouette;
  std::vector<ImU32> texels(picture.states.size());
  std::ranges::transform(picture.states, texels.begin(), [this](State state) { return inks_[state]; });
  silhouette_ = Texture(Texture::Format::Rgba8, {picture.size.width, picture.size.height}, GL_NEAREST, texels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
}

void Overlays::draw_floating(const Ui& ui) {
  develop(ui);
  const std::optional<Point> cell = ui.session.pointed_cell();
  if (!floating_ || !cell) return;
  const Camera& camera = ui.session.camera();
  const Rect place = floating_->clip.centred_on(*cell, ui.session.frame()->grid.bounds());
  shade_cells(camera, place, colour_of(ui.style.theme->accent, 0.08F), colour_of(ui.style.theme->accent, 0.6F));
  if (camera.hexagonal() && camera.zoom() >= kHexagonZoom) {
    return draw_clip_as_hexagons(camera, floating_->clip, {place.left, place.top}, inks_);
  }
  const int level = floating_->silhouette.level;
  const std::array<Pixel, 4> corners = camera.corners_of(
      {place.left, place.top, BigInt(silhouette_.size().x) << level, BigInt(silhouette_.size().y) << level});
  const auto corner = [&corners](int index) { return to_im(glm::floor(corners[index] + 0.501)); };
  ImGui::GetBackgroundDrawList()->AddImageQuad(image_of(silhouette_), corner(0), corner(1), corner(2), corner(3));
}

}  // namespace wl

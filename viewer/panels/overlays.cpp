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

/// Calls `visit` with the middle and the state of each live cell of a clip that is in view.
void for_each_cell_in_view(const Camera& camera, const Clip& clip, Point corner,
                           const std::function<void(Pixel, State)>& visit) {
  const double side = std::exp2(camera.zoom());
  const auto visit_stack = [&](Stack stack) {
    const StackStates states = states_of(stack);
    const Pixel first =
        camera.pixel_of(Spot::middle_of({corner.x + stack[0].corner.x, corner.y + stack[0].corner.y, 1, 1}));
    for (int y = 0; y < kBlockSide; ++y) {
      for (int x = 0; x < kBlockSide; ++x) {
        if (states[y][x] != 0)
          visit(first + (camera.hexagonal() ? slanted(Pixel(x, y)) : Pixel(x, y)) * side, states[y][x]);
      }
    }
  };
  clip.cells.read(narrowed_cells(camera.view()).moved(-corner.x, -corner.y),
                  [&](std::span<const Block> blocks) { for_each_stack(blocks, visit_stack); });
}

void draw_clip_as_hexagons(const Camera& camera, const Clip& clip, Point corner, const std::vector<ImU32>& inks) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const std::array<Pixel, 6> corners = hexagon_corners(camera);
  for_each_cell_in_view(camera, clip, corner, [&](Pixel middle, State state) {
    for (const Pixel& offset : corners) list.PathLineTo(to_im(middle + offset * 0.92));
    list.PathFillConvex(inks[state]);
  });
}

/// Outlines leave what is there now in sight. Under more than two states they are small, and filled with the state's
/// colour.
void draw_ghost_outlines(const Ui& ui, const PlacedClip& cells, float opacity) {
  const Camera& camera = ui.session.camera();
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const double side = std::exp2(camera.zoom());
  const int states = ui.session.frame()->rule.shape().states;
  const double thickness = std::max(1.0, std::floor(side / (states == 2 ? 8 : 20)));
  const double inset = std::floor(states == 2 ? side / 12 : side * 0.28);
  const ImU32 ink = colour_of(ui.style.theme->ghost, opacity);
  const std::array<Pixel, 6> corners = hexagon_corners(camera);
  for_each_cell_in_view(camera, cells.clip, cells.corner, [&](Pixel middle, State state) {
    const ImU32 fill = states == 2 || state >= states ? 0 : colour_of(ui.colours.of_state(state), opacity);
    if (camera.hexagonal()) {
      constexpr int kSides = 6;
      std::array<ImVec2, kSides> points;
      std::ranges::transform(corners, points.begin(),
                             [&](Pixel offset) { return to_im(middle + offset * (states == 2 ? 0.72 : 0.45)); });
      if (fill != 0) list.AddConvexPolyFilled(points.data(), kSides, fill);
      return list.AddPolyline(points.data(), kSides, ink, ImDrawFlags_Closed, static_cast<float>(thickness));
    }
    // A cell's last row and column of pixels are the grid's. Strips are sharp, where ImGui's lines are smoothed.
    const Pixel min = glm::floor(middle - side / 2 + 0.501) + inset;
    const Pixel max = glm::floor(middle + side / 2 + 0.501) - inset - 1.0;
    const Pixel inner_min = min + thickness;
    const Pixel inner_max = max - thickness;
    list.AddRectFilled(to_im(min), to_im({max.x, inner_min.y}), ink);
    list.AddRectFilled(to_im({min.x, inner_max.y}), to_im(max), ink);
    list.AddRectFilled(to_im({min.x, inner_min.y}), to_im({inner_min.x, inner_max.y}), ink);
    list.AddRectFilled(to_im({inner_max.x, inner_min.y}), to_im({max.x, inner_max.y}), ink);
    list.AddRectFilled(to_im(inner_min), to_im(inner_max), fill);
  });
}

/// Rules give their lowest state to what moves, so that is the strongest.
std::vector<ImU32> ghost_tints(const Theme& theme) {
  std::vector<ImU32> inks(kMaxStates, colour_of(theme.ghost, 0.3F));
  inks[0] = colour_of(theme.ghost, 0);
  inks[1] = colour_of(theme.ghost, 0.8F);
  return inks;
}

void draw_sketch(const Ui& ui, const Sketch& sketch) {
  const Camera& camera = ui.session.camera();
  const Frame& frame = *ui.session.frame();
  const Rect shown = narrowed_cells(camera.view()).clipped(frame.grid.bounds());
  const std::vector<ImU32> inks = floating_inks(ui, frame.rule);
  const bool erases = sketch.state == 0 || sketch.state >= inks.size();
  const ImU32 ink = erases ? colour_of(ui.style.theme->paste, 0.3F) : inks[sketch.state];
  for (const Rect& part : sketch.parts()) {
    if (!part.clipped(shown).empty()) shade_cells(camera, part.clipped(shown), ink, 0);
  }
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
  const std::optional<Rect>& selection = session.editor().selection();
  if (selection && !session.editor().dragged()) {
    shade_cells(session.camera(), *selection, colour_of(style.theme->accent, 0.16F), style.accent, style.px(1));
  }
  const ObjectList& objects = session.objects();
  if (objects.is_open() && objects.visited() && !objects.edited() &&
      objects.generation() == session.frame()->generation) {
    shade_cells(session.camera(), objects.visited()->box.grown(1), 0, style.accent, style.px(2));
  }
  const std::optional<PlacedFloating> floating = session.placed_floating();
  floating ? draw_floating(ui, *floating) : release_textures();
  if (const std::optional<Sketch>& sketch = session.editor().sketch()) draw_sketch(ui, *sketch);
  const bool pen = session.tool() == Tool::Draw || session.tool() == Tool::Erase || session.tool() == Tool::Pick;
  if (pen && session.pointer() && !floating && session.camera().zoom() >= 2) {
    if (const std::optional<Point> cell = session.pointed_cell()) {
      shade_cells(session.camera(), Rect::at(*cell, 1, 1), 0, style.accent, style.px(1));
    }
  }
}

void Overlays::SilhouetteTexture::draw(const Camera& camera, std::shared_ptr<const Silhouette> picture, Point corner,
                                       std::vector<ImU32> inks, float opacity) {
  if (picture != picture_ || inks != inks_) {
    picture_ = std::move(picture);
    inks_ = std::move(inks);
    std::vector<ImU32> texels(picture_->states.size());
    std::ranges::transform(picture_->states, texels.begin(), [this](State state) { return inks_[state]; });
    texture_ =
        Texture(Texture::Format::Rgba8, {picture_->size.width, picture_->size.height}, GL_NEAREST, texels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  }
  const int level = picture_->level;
  const std::array<Pixel, 4> corners =
      camera.corners_of({corner.x, corner.y, BigInt(texture_.size().x) << level, BigInt(texture_.size().y) << level});
  const auto at = [&corners](int index) { return to_im(glm::floor(corners[index] + 0.501)); };
  ImGui::GetBackgroundDrawList()->AddImageQuad(image_of(texture_), at(0), at(1), at(2), at(3), {0, 0}, {1, 0}, {1, 1},
                                               {0, 1}, colour_of(Rgb::hex(0xFFFFFF), opacity));
}

void Overlays::release_textures() {
  floating_ = {};
  ghost_ = {};
}

void Overlays::draw_floating(const Ui& ui, const PlacedFloating& floating) {
  constexpr double kOutlineZoom = 2.5;
  constexpr std::uint64_t kMostOutlines = 20'000;
  const Camera& camera = ui.session.camera();
  const Theme& theme = *ui.style.theme;
  const Floating& cells = *floating.cells;
  const Point corner{floating.place.left, floating.place.top};
  if (!cells.vacated.empty()) shade_cells(camera, cells.vacated, colour_of(theme.background, 0.75F), ui.style.line);
  // These modes kill cells anywhere in the box.
  const bool replaces = floating.mode == PasteMode::Copy || floating.mode == PasteMode::And;
  if (replaces) shade_cells(camera, floating.place, colour_of(theme.background, 0.7F), 0);

  // A ghost that has fallen behind is faint until the next has been worked out. As a tint it goes under the
  // cells, which it would hide.
  const std::shared_ptr<const GhostPicture>& ghost = ui.session.ghost().picture();
  const float opacity = ui.session.ghost().lags(floating) ? 0.45F : 1;
  const bool outlined = ghost && camera.zoom() >= kOutlineZoom && ghost->population <= kMostOutlines;
  if (ghost && ghost->exact) shade_cells(camera, *ghost->exact, 0, colour_of(theme.ghost, 0.6F * opacity));
  if (ghost && !outlined && ghost->population != 0) {
    ghost_.draw(camera, {ghost, &ghost->silhouette}, ghost->cells.corner, ghost_tints(theme), opacity);
  }

  shade_cells(camera, floating.place, colour_of(theme.paste, 0.08F), 0);
  std::vector<ImU32> inks = floating_inks(ui, cells.rule);
  if (camera.hexagonal() && camera.zoom() >= kHexagonZoom) {
    draw_clip_as_hexagons(camera, cells.clip, corner, inks);
  } else {
    floating_.draw(camera, {floating.cells, &cells.silhouette}, corner, std::move(inks));
  }
  if (outlined) draw_ghost_outlines(ui, ghost->cells, opacity);
  // Cells in a rule's own colours have only their box to set them apart.
  const bool themed = ui.session.frame()->rule.look().colours.empty();
  shade_cells(camera, floating.place, 0, colour_of(theme.paste, themed ? 0.6F : 1), themed ? 1 : ui.style.px(2));
}

}  // namespace wl

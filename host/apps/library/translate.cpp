#include "host/apps/library/translate.hpp"

#include <fmt/format.h>

#include "host/base/memory.hpp"
#include "host/model/rules/look.hpp"

namespace warplife {
namespace {

wl::BackendKind backend_kind(Backend backend) {
  switch (backend) {
    case Backend::Auto:
      return wl::BackendKind::Auto;
    case Backend::Cuda:
      return wl::BackendKind::Cuda;
    case Backend::Cpu:
      return wl::BackendKind::Cpu;
    case Backend::HashLife:
      return wl::BackendKind::HashLife;
  }
  throw wl::InputError("there is no such back end");
}

}  // namespace

void check_result_fits(const Integer& bytes, std::string_view result, std::string_view advice) {
  // Reading the limits takes longer than filling a small result.
  if (bytes <= 1 << 24) return;
  if (const wl::MemoryRoom room = wl::memory_room(); bytes > room.bytes) {
    throw wl::LimitError(fmt::format("{} needs {}, and the {} leaves {}; {}", result, wl::format_bytes(bytes.get_d()),
                                     room.limit, wl::format_bytes(static_cast<double>(room.bytes)), advice));
  }
}

wl::BackendOptions backend_options(const Options& options) {
  if (options.threads < 0) throw wl::InputError("the number of threads must be 0 or more");
  return {.kind = backend_kind(options.backend),
          .threads = options.threads,
          .max_memory = options.max_memory,
          .device = options.device};
}

wl::PictureRequest picture_request(const PaintOptions& options) {
  wl::PictureRequest request;
  if (options.width != 0 || options.height != 0) request.size = {options.width, options.height};
  if (const std::optional<Box>& box = options.region) request.region = {box->x, box->y, box->width, box->height};
  if (!options.theme.empty()) request.theme = wl::find_theme(options.theme);
  return request;
}

Backend public_backend(const wl::Backend& board) {
  switch (board.kind()) {
    case wl::BackendKind::Cuda:
      return Backend::Cuda;
    case wl::BackendKind::Cpu:
      return Backend::Cpu;
    case wl::BackendKind::HashLife:
      return Backend::HashLife;
    case wl::BackendKind::Auto:
      break;
  }
  return Backend::Auto;
}

Census public_census(const Integer& generation, const wl::Census& counted) {
  const auto& [population, box] = counted;
  Census census{generation, population};
  if (box) census.bounding_box = {box->x, box->y, box->width, box->height};
  return census;
}

std::vector<Integer> public_state_counts(const wl::Backend& board) {
  std::vector<Integer> counts(board.shape().states);
  for (const auto& [state, count] : board.state_counts()) counts.at(state) = count;
  return counts;
}

std::vector<StateStyle> public_state_styles(const wl::Rule& rule) {
  const wl::RuleLook& look = rule.look();
  std::vector<StateStyle> styles(rule.shape().states);
  for (std::size_t state = 0; state < styles.size(); ++state) {
    if (!look.state_names.empty()) styles[state].name = look.state_names[state];
    if (!look.colours.empty()) styles[state].colour = look.colours[state];
  }
  return styles;
}

Image public_image(const wl::Picture& picture, const wl::Theme& theme) {
  const wl::Palette palette = picture.palette(theme);
  Image image{picture.size.width, picture.size.height};
  image.rgb.reserve(3 * picture.tones.size());
  for (const wl::Tone tone : picture.tones) {
    image.rgb.insert(image.rgb.end(), {palette[tone].r, palette[tone].g, palette[tone].b});
  }
  return image;
}

}  // namespace warplife

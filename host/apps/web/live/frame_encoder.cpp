#include "host/apps/web/live/frame_encoder.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

#include "host/io/images/state_colours.hpp"

namespace wl::live {
namespace {

/// Samples are compared and sent in groups of this many.
constexpr std::size_t kGroupSamples = 8;
/// Most of a view is empty space, which is passed over in stretches of this many.
constexpr std::size_t kStretchSamples = 64;

template <class Sample>
bool is_empty_stretch(const Sample* samples) {
  static constexpr std::array<Sample, kStretchSamples> kEmpty{};
  return std::memcmp(samples, kEmpty.data(), sizeof(kEmpty)) == 0;
}

void append_leb128(std::string& out, std::size_t number) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<char>(number | 0x80));
  out.push_back(static_cast<char>(number));
}

/// Brings `tones` up to date with `shades`, and returns the runs that do the same.
std::string changed_runs(std::span<Tone> tones, std::span<const Shade> shades, const Tone* curve) {
  std::string runs;
  std::size_t written = 0;  // Where the last run in `runs` ends.
  std::size_t begin = 0;    // The run in hand.
  std::size_t end = 0;
  const auto close_run = [&] {
    if (begin == end) return;
    append_leb128(runs, begin - written);
    append_leb128(runs, end - begin);
    runs.append(reinterpret_cast<const char*>(tones.data() + begin), end - begin);
    written = end;
  };
  const auto update = [&](std::size_t at, auto count) {
    std::array<Tone, count> group;
    for (std::size_t i = 0; i < count; ++i) group[i] = curve[shades[at + i]];
    if (std::memcmp(group.data(), tones.data() + at, count) == 0) return;
    std::memcpy(tones.data() + at, group.data(), count);
    if (at != end) {
      close_run();
      begin = at;
    }
    end = at + count;
  };
  std::size_t at = 0;
  for (; at + kStretchSamples <= tones.size(); at += kStretchSamples) {
    if (is_empty_stretch(shades.data() + at) && is_empty_stretch(tones.data() + at)) continue;
    for (std::size_t group = at; group < at + kStretchSamples; group += kGroupSamples) {
      update(group, std::integral_constant<std::size_t, kGroupSamples>());
    }
  }
  for (; at < tones.size(); ++at) update(at, std::integral_constant<std::size_t, 1>());
  close_run();
  return runs;
}

std::string deflated(std::string_view runs) {
  if (runs.empty()) return {};
  // So much change is noise. A search for repeats in it would take most of the time, and find few.
  constexpr std::size_t kNoiseBytes = std::size_t{64} << 10;
  constexpr int kMemoryLevel = 8;
  std::string packed(runs.size() + runs.size() / 4 + 64, '\0');  // More than deflateBound ever gives.
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, kMemoryLevel,
                   runs.size() < kNoiseBytes ? Z_DEFAULT_STRATEGY : Z_RLE) != Z_OK) {
    throw std::bad_alloc();
  }
  stream.next_in = reinterpret_cast<const Bytef*>(runs.data());
  stream.avail_in = static_cast<uInt>(runs.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

FrameChange FrameEncoder::encode(const View& view, std::span<const Shade> shades, int states) {
  if (view.level != view_.level || states != states_) curve_ = rule_tone_curve(view.level, states);
  states_ = states;
  const std::optional<Point> shift = shift_to(view);
  view_ = view;
  return {shift, deflated(changed_runs(tones_, shades, curve_.data()))};
}

std::optional<Point> FrameEncoder::shift_to(const View& view) {
  if (view == view_) return Point{};
  const std::vector<Tone> last =
      std::exchange(tones_, std::vector<Tone>(static_cast<std::size_t>(view.width) * view.height));
  const BigInt right = view.x - view_.x;
  const BigInt down = view.y - view_.y;
  if (view.level != view_.level || !right.fits_sint_p() || !down.fits_sint_p()) return std::nullopt;
  const Point shift{right.get_si(), down.get_si()};
  const Rect kept = Rect::at(shift, view.width, view.height).clipped({0, 0, view_.width, view_.height});
  if (kept.empty()) return std::nullopt;
  for (std::int64_t y = kept.top; y < kept.bottom; ++y) {
    std::copy_n(last.begin() + (y * view_.width + kept.left), kept.width(),
                tones_.begin() + ((y - shift.y) * view.width + kept.left - shift.x));
  }
  return shift;
}

}  // namespace wl::live

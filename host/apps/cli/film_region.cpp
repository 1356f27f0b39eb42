#include "host/apps/cli/film_region.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/error.hpp"

namespace wl {
namespace {

constexpr int kMostGifFrames = 10'000;
constexpr int kMostVideoFrames = 100'000;
constexpr int kReachLooks = 97;  // Prime, so that the looks seldom all fall on one phase of an oscillator.

}  // namespace

void check_frame_count(const RunSettings& settings, const BigInt& start, const BigInt& target) {
  if (!settings.writes(names_film)) return;
  const bool gif = settings.writes([](std::string_view path) { return file_kind(path) == FileKind::Gif; });
  const int most = gif ? kMostGifFrames : kMostVideoFrames;
  if (const BigInt frames = settings.sampling().count(start, target); frames > most) {
    throw LimitError(fmt::format("the {} would have {} frames, and the limit is {}; try --every {}",
                                 gif ? "GIF" : "MP4", with_separators(frames), with_separators(most),
                                 BigInt((target - start) / 200).get_str()));
  }
}

std::optional<BigRect> known_film_region(const RunSettings& settings, const BoardPlan& plan) {
  if (settings.picture.region) return settings.picture.region;
  if (plan.soup == plan.pattern.grid.bounds()) return BigRect::from(plan.soup);
  return std::nullopt;
}

BigInt FilmReach::next_look(const BigInt& generation) const {
  const BigInt look = ((generation - start_ + 1) * kReachLooks + span_ - 1) / span_;
  const BigInt next = start_ + span_ * look / kReachLooks;
  return samples_ ? std::min(next, samples_->next(generation).value_or(next)) : next;
}

void FilmReach::look(const Backend& board) {
  if (const std::optional<BigRect> box = board.census().bounds) bounds_ = box_around_both(*box, bounds_.value_or(*box));
}

}  // namespace wl

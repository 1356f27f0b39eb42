#include "host/services/session/trends.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/numbers.hpp"

namespace wl {
namespace {

constexpr int kShareBits = 24;

/// Of one more than `population`, so that an empty board has a place. It may be too large for a double.
double population_octaves(const BigInt& population) { return big_log2(population + 1); }

}  // namespace

double share_of_span(const Timeline::Span& span, const BigInt& generation) {
  if (generation <= span.first) return 0;
  if (generation >= span.last) return 1;
  const BigInt scaled = BigInt((generation - span.first) << kShareBits) / (span.last - span.first);
  return std::ldexp(scaled.get_d(), -kShareBits);
}

BigInt generation_at_share(const Timeline::Span& span, double share) {
  const BigInt scaled(std::ldexp(std::clamp(share, 0.0, 1.0), kShareBits));
  return span.first + (((span.last - span.first) * scaled + (1 << (kShareBits - 1))) >> kShareBits);
}

void PopulationLog::record(const BigInt& generation, const BigInt& population, const Timeline::Span& span) {
  points_.erase(points_.upper_bound(span.last), points_.end());
  points_.erase(points_.begin(), points_.lower_bound(span.first));
  if (points_.size() >= kMostPoints) {
    const BigInt gap = (span.last - span.first) / (kMostPoints / 2) + 1;
    BigInt next = span.first;
    std::erase_if(points_, [&](const auto& point) {
      if (point.first < next) return true;
      next = point.first + gap;
      return false;
    });
  }
  points_[generation] = population;
}

const std::pair<const BigInt, BigInt>* PopulationLog::nearest(const BigInt& generation) const {
  if (points_.empty()) return nullptr;
  const auto after = points_.lower_bound(generation);
  if (after == points_.begin()) return &*after;
  const auto before = std::prev(after);
  return after == points_.end() || generation - before->first < after->first - generation ? &*before : &*after;
}

GraphScale::GraphScale(const PopulationLog& log, bool logarithmic) : logarithmic_(logarithmic) {
  const auto by_population = [](const auto& point) -> const BigInt& { return point.second; };
  const auto [least, most] = std::ranges::minmax_element(log.points(), {}, by_population);
  least_ = least->second;
  most_ = most->second;
}

double GraphScale::height(const BigInt& population) const {
  // The foot lies below the least population, but not so far that the changes are lost.
  constexpr double kLeastHeight = 0.2;
  if (least_ == most_) return most_ == 0 ? 0 : 1;
  const double low = population_octaves(least_);
  const double octaves = population_octaves(most_) - low;
  // Over a narrow range the two scales agree, and only the linear one has the precision.
  const double share = logarithmic_ && octaves > 1e-6 ? (population_octaves(population) - low) / octaves
                                                      : share_of_span({least_, most_}, population);
  return std::lerp(least_ == 0 ? 0 : kLeastHeight, 1, share);
}

void RateMeter::record(double now, const BigInt& generation) {
  if (!marks_.empty() && generation == marks_.back().second) return;
  if (!marks_.empty() && generation < marks_.back().second) stop();
  marks_.emplace_back(now, generation);
  while (marks_.size() > 2 && marks_[1].first < now - 1) marks_.pop_front();
}

double RateMeter::rate() const {
  if (marks_.size() < 2 || marks_.back().first <= marks_.front().first) return 0;
  const BigInt generations = marks_.back().second - marks_.front().second;
  return std::min(generations, BigInt(BigInt(1) << 900)).get_d() / (marks_.back().first - marks_.front().first);
}

}  // namespace wl

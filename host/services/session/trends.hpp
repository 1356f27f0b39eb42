// What the frames seen so far add up to: the population graph and the rate.
#pragma once

#include <deque>
#include <map>
#include <utility>

#include "host/services/timeline/timeline.hpp"

namespace wl {

/// Where `generation` lies in `span`, from 0 to 1.
double share_of_span(const Timeline::Span& span, const BigInt& generation);
BigInt generation_at_share(const Timeline::Span& span, double share);

/// The population at the generations that have been seen, thinned evenly as they grow many.
class PopulationLog {
 public:
  static constexpr std::size_t kMostPoints = 1024;

  void record(const BigInt& generation, const BigInt& population, const Timeline::Span& span);
  [[nodiscard]] const std::map<BigInt, BigInt>& points() const { return points_; }
  /// The generation nearest to this one that has been seen, with its population. Null if none has.
  [[nodiscard]] const std::pair<const BigInt, BigInt>* nearest(const BigInt& generation) const;

 private:
  std::map<BigInt, BigInt> points_;
};

/// The vertical axis of the population graph.
class GraphScale {
 public:
  /// `log` must have a point.
  GraphScale(const PopulationLog& log, bool logarithmic);

  [[nodiscard]] const BigInt& least() const { return least_; }
  [[nodiscard]] const BigInt& most() const { return most_; }
  /// From 0 at the graph's foot to 1 for `most`.
  [[nodiscard]] double height(const BigInt& population) const;

 private:
  BigInt least_;
  BigInt most_;
  bool logarithmic_;
};

/// Generations a second, over about the last second.
class RateMeter {
 public:
  void record(double now, const BigInt& generation);
  /// Returns whether it was measuring.
  bool stop() { return !std::exchange(marks_, {}).empty(); }
  /// 0 until it is known.
  [[nodiscard]] double rate() const;

 private:
  std::deque<std::pair<double, BigInt>> marks_;
};

}  // namespace wl

// How much of a board's time goes on showing it. These decide from numbers alone, so tests need no clock.
#pragma once

#include <algorithm>
#include <chrono>

namespace wl::live {

using Clock = std::chrono::steady_clock;

inline constexpr Clock::time_point kNever = Clock::time_point::max();

struct Pace {
  double share = 1;          ///< Of the time, for showing how the board has changed.
  double asked_share = 1;    ///< For answering a client's pan or command.
  Clock::duration credit{};  ///< How far answers may run ahead of their share, so that a single pan never waits.
  bool advancing = false;    ///< Whether the board changes without notice.

  friend bool operator==(const Pace&, const Pace&) = default;
};

/// Keeps some work to its share of the time.
class TimeBudget {
 public:
  /// When more may start.
  [[nodiscard]] Clock::time_point due(const Pace& pace, bool asked) const {
    if ((asked ? pace.asked_share : pace.share) >= 1) return {};
    return asked ? paid_until_ - pace.credit : paid_until_;
  }

  void spend(const Pace& pace, bool asked, Clock::time_point start, Clock::duration cost) {
    const double share = asked ? pace.asked_share : pace.share;
    if (share >= 1) return;
    paid_until_ = std::max(paid_until_, start) + std::chrono::duration_cast<Clock::duration>(cost / share);
  }

 private:
  Clock::time_point paid_until_;
};

/// When a board is next counted for its graph, if no client has it read sooner.
class GraphSchedule {
 public:
  [[nodiscard]] Clock::time_point due() const { return due_; }

  void note_count(Clock::time_point start, Clock::duration cost) {
    constexpr Clock::duration kShortestWait = std::chrono::milliseconds(250);
    constexpr int kWaitPerCost = 500;
    constexpr int kPointsOfAge = 256;  // The graph is thinned as it grows, so an old one needs few more.
    first_ = std::min(first_, start);
    due_ = start + std::max({kShortestWait, cost * kWaitPerCost, (start - first_) / kPointsOfAge});
  }

 private:
  Clock::time_point first_ = kNever;
  Clock::time_point due_;
};

}  // namespace wl::live

// The ghost: what the board would be some generations on, if the floating cells were put down where they are.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/services/session/floating.hpp"
#include "host/services/session/latest_task.hpp"

namespace wl {

/// The part of a forecast that is in view.
struct GhostPicture {
  PlacedFloating cause;
  int lead = 0;         ///< The generations that were asked for.
  int generations = 0;  ///< Fewer, if those were too much work.
  PlacedClip cells;
  Silhouette silhouette;
  std::uint64_t population = 0;
  std::optional<Rect> exact;  ///< Where there is a ghost at all. Absent if everywhere.
  std::string problem;        ///< Why nothing but the first two is valid; empty if it is.
};

/// Keeps the ghost up to date, in the background. For the main thread. Times are in seconds.
class Ghost {
 public:
  static constexpr int kLongestLead = 4096;

  explicit Ghost(std::function<void()> wake) : task_(std::move(wake)) {}

  /// How many generations on it is; 0 for no ghost.
  [[nodiscard]] int lead() const { return lead_; }
  /// Throws InputError unless that is from 0 to kLongestLead.
  void set_lead(const BigInt& generations);
  /// The next power of two each way, with 0 below 1.
  [[nodiscard]] int longer_lead() const;
  [[nodiscard]] int shorter_lead() const;

  /// Returns whether the picture has changed.
  bool update(const std::optional<PlacedFloating>& cells, const BoardVersion& board, bool running, const View& view,
              double now);

  /// The latest, which can lag behind the floating cells. Null if there is none.
  [[nodiscard]] const std::shared_ptr<const GhostPicture>& picture() const { return picture_; }
  /// Whether the picture is of other cells than these, of another lead, or of a paused board that has since changed.
  [[nodiscard]] bool lags(const PlacedFloating& cells) const {
    return picture_ && (picture_->cause != cells || picture_->lead != lead_ || board_changed_);
  }
  [[nodiscard]] bool busy() const { return task_.busy(); }

 private:
  struct Request {
    PlacedFloating cells;
    int lead = 0;
    BoardVersion board;
    View view;

    friend bool operator==(const Request&, const Request&) = default;
  };

  /// Starts on `wanted`, unless it is in hand or earlier work should end first.
  void ask(Request wanted, double now);
  static GhostPicture paint(const Request& request, const std::stop_token& stop);

  int lead_ = 64;
  std::optional<Request> asked_;
  double asked_at_ = 0;
  std::shared_ptr<const GhostPicture> picture_;
  BoardVersion pictured_;
  bool board_changed_ = false;
  LatestTask task_;
};

}  // namespace wl

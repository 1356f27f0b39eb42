// How many cells live in a selection.
#pragma once

#include "host/services/session/latest_task.hpp"

namespace wl {

/// The census of the cells within `region`. It lets go of the board between reads, each of at most 2^24 cells, and is
/// absent if the board advances meanwhile or `most_reads` are not enough. Throws Interrupted.
std::optional<Census> census_within(const Backend& board, const Rect& region, const std::stop_token& stop,
                                    int most_reads = 2048);

/// Keeps the population of the selection up to date, in the background. For the main thread.
class SelectionCount {
 public:
  explicit SelectionCount(std::function<void()> wake) : task_(std::move(wake)) {}

  /// Returns whether the count has changed. `whole` is the board's census. While the board is `running`, only a quick
  /// count is tried.
  bool update(const std::optional<Rect>& selection, const BoardVersion& board, const Census& whole, bool running);

  /// The latest count. Absent before the first, while a slow one is under way, and if there are too many cells.
  [[nodiscard]] const std::optional<BigInt>& population() const { return population_; }
  [[nodiscard]] bool busy() const { return task_.busy(); }

 private:
  struct Request {
    Rect region;
    BoardVersion board;
    bool running = false;

    friend bool operator==(const Request&, const Request&) = default;
  };

  void count(bool quickly);

  std::optional<Request> asked_;
  std::optional<BigInt> population_;
  LatestTask task_;
};

}  // namespace wl

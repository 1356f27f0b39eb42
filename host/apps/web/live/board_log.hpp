#pragma once

#include <deque>

#include "host/apps/web/live/pace.hpp"
#include "host/apps/web/live/update_writer.hpp"
#include "host/services/session/trends.hpp"

namespace wl::live {

/// What all clients are told of a board at one generation.
struct BoardReport {
  JobReading board;
  Fields fields;
  std::shared_ptr<const Graph> graph;
};

/// A board in this process. The caller holds it.
class LocalBoard final : public JobBoard {
 public:
  explicit LocalBoard(const Backend& board) : board_(board) {}

  JobReading read() override;
  void paint(const View& view, std::span<Shade> samples) override { board_.paint(view, samples); }

 private:
  const Backend& board_;
};

/// Turns the readings of a board into reports, with the graph and the rates that they add up to.
class BoardLog {
 public:
  /// `span` holds the reading's generation. The rates are 0 unless the board is `moving`.
  BoardReport report(JobReading board, const BoardLabel& label, const Timeline::Span& span, bool moving);
  /// The board has stopped, or changed its speed, since the last reading.
  void restart_rate() { rate_.stop(); }

 private:
  struct RankMark {
    double seconds = 0;
    std::vector<double> updates;
  };

  std::vector<double> rank_rates(double seconds, const std::vector<RankReading>& ranks);

  BoardLabel label_;
  JobReading last_;
  Field board_;
  Field colours_;
  PopulationLog populations_;
  RateMeter rate_;
  std::deque<RankMark> rank_marks_;
};

}  // namespace wl::live

#include "host/apps/web/live/board_log.hpp"

namespace wl::live {

JobReading LocalBoard::read() {
  return {board_.generation(), board_.census(), board_.rule(), board_.grid(), board_.kind()};
}

BoardReport BoardLog::report(JobReading board, const BoardLabel& label, const Timeline::Span& span, bool moving) {
  if (label.id != label_.id) populations_ = {};
  const bool new_rule = !colours_ || board.rule != last_.rule;
  if (new_rule) colours_ = make_field(colours_json(board.rule));
  if (new_rule || label != label_ || board.grid != last_.grid || board.backend != last_.backend) {
    board_ = make_field(board_json(label, board));
  }
  label_ = label;
  last_ = board;

  const double seconds = std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
  if (moving) {
    rate_.record(seconds, board.generation);
  } else {
    rate_.stop();
    rank_marks_.clear();
  }
  // The log spreads its points over the span that it is given, and a job's target may be far beyond them.
  const auto& points = populations_.points();
  const BigInt reached = points.empty() ? board.generation : std::max(board.generation, points.rbegin()->first);
  populations_.record(board.generation, board.census.population, {span.first, std::min(reached, span.last)});

  Fields fields{
      {"board", board_}, {"colours", colours_}, {"status", make_field(status_json(board, span, rate_.rate()))}};
  if (!board.ranks.empty()) fields["ranks"] = make_field(ranks_json(board.ranks, rank_rates(seconds, board.ranks)));
  return {std::move(board), std::move(fields), std::make_shared<Graph>(points.begin(), points.end())};
}

/// Over about the last second, as the board's own rate is.
std::vector<double> BoardLog::rank_rates(double seconds, const std::vector<RankReading>& ranks) {
  RankMark& latest = rank_marks_.emplace_back(RankMark{seconds});
  for (const RankReading& rank : ranks) latest.updates.push_back(rank.updates);
  while (rank_marks_.size() > 2 && rank_marks_[1].seconds < seconds - 1) rank_marks_.pop_front();
  const RankMark& first = rank_marks_.front();
  std::vector<double> rates(ranks.size());
  if (first.seconds >= seconds || first.updates.size() != ranks.size()) return rates;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    rates[i] = std::max(0.0, ranks[i].updates - first.updates[i]) / (seconds - first.seconds);
  }
  return rates;
}

}  // namespace wl::live

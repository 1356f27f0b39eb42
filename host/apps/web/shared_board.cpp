#include "host/apps/web/shared_board.hpp"

#include <fmt/core.h>

#include <sstream>

#include "host/apps/web/addresses.hpp"

namespace wl {
namespace {

// What the leader asks of the other members. An empty request is the last.
constexpr const char* kReadRequest = "read";
constexpr const char* kPaintRequest = "paint";

std::string rect_words(const Rect& rect) {
  return fmt::format("{} {} {} {}", rect.left, rect.top, rect.right, rect.bottom);
}

std::istream& read_rect_words(std::istream& words, Rect& rect) {
  return words >> rect.left >> rect.top >> rect.right >> rect.bottom;
}

/// Only the leader's result is whole. Each rank counts its cells once, for its own row and for the sum.
JobReading gather_reading(Team& team, const Backend& board) {
  const LocalPart part = board.local_part();
  const Census own = part.cells.census();
  const std::string line =
      fmt::format("{} {} {} {} {}", rect_words(part.rect), rect_words(own.bounds ? *own.bounds->narrow() : Rect{}),
                  own.population.get_str(), team.own_updates(board), machine_name());

  JobReading reading{board.generation(), {}, board.rule(), board.grid(), board.kind(), {}};
  Rect all_bounds;
  team.gather(line, [&](int rank, const std::string& theirs) {
    RankReading& row = reading.ranks.emplace_back(RankReading{.rank = rank});
    std::istringstream words(theirs);
    Rect rect;
    Rect bounds;
    read_rect_words(read_rect_words(words, rect), bounds) >> row.population >> row.updates >> row.host;
    if (!rect.empty()) row.rect = BigRect::from(rect);
    reading.census.population += row.population;
    all_bounds = all_bounds.joined(bounds);
  });
  if (!all_bounds.empty()) reading.census.bounds = BigRect::from(all_bounds);
  if (team.size() == 1) reading.ranks.clear();
  return reading;
}

/// The leader's side.
class SharedJobBoard final : public JobBoard {
 public:
  SharedJobBoard(Team& team, const Backend& board) : team_(team), board_(board) {}

  JobReading read() override {
    team_.broadcast(kReadRequest);
    return gather_reading(team_, board_);
  }

  void paint(const View& view, std::span<Shade> samples) override {
    team_.broadcast(kPaintRequest);
    team_.lend(board_, [&](const Backend& lent) { lent.paint(view, samples); });
  }

 private:
  Team& team_;
  const Backend& board_;
};

}  // namespace

void lend_shared_board(Team& team, const Backend& board, const std::function<void(JobBoard&)>& use) {
  if (team.leads()) {
    SharedJobBoard shared(team, board);
    use(shared);
  }
  for (std::string request; !(request = team.broadcast("")).empty();) {
    if (request == kReadRequest) gather_reading(team, board);
    if (request == kPaintRequest) team.lend(board, {});
  }
}

}  // namespace wl

#include "host/services/session/selection_count.hpp"

#include <utility>
#include <vector>

#include "host/model/pattern/stoppable_cells.hpp"

namespace wl {
namespace {

struct PartCount {
  std::uint64_t population = 0;
  Rect bounds;
};

bool lies_within(const Census& census, const Rect& region) {
  if (!census.bounds) return true;
  const std::optional<Rect> live = census.bounds->narrow();
  return live && live->clipped(region) == *live;
}

/// Absent if the part has too many blocks for one read.
std::optional<PartCount> count_part(const CellSource& cells, const Rect& part) {
  constexpr int kMostStacks = 4096;
  struct TooMany {};
  PartCount count;
  int stacks = 0;
  const auto add = [&](Stack stack) {
    if (++stacks > kMostStacks) throw TooMany{};
    const Block live = live_cells(stack);
    count.population += live.population();
    count.bounds = count.bounds.joined(live.bounds());
  };
  try {
    cells.read(part, [&add](std::span<const Block> blocks) { for_each_stack(blocks, add); });
  } catch (const TooMany&) {
    return std::nullopt;
  }
  return count;
}

}  // namespace

std::optional<Census> census_within(const Backend& board, const Rect& region, const std::stop_token& stop,
                                    int most_reads) {
  const StoppableCells cells(board, stop);
  std::optional<BigInt> generation;
  PartCount total;
  for (std::vector<Rect> parts{region}; !parts.empty(); --most_reads) {
    const auto held = board.hold();
    const bool first = !generation;
    if (first) generation = board.generation();
    if (most_reads == 0 || board.generation() != *generation) return std::nullopt;
    Rect part = parts.back();
    parts.pop_back();
    if (const std::optional<PartCount> count = count_part(cells, part)) {
      total = {total.population + count->population, total.bounds.joined(count->bounds)};
      continue;
    }
    if (first && most_reads > 1) {
      // A selection of everything needs no reading, however large the pattern is.
      Census all = board.census();
      if (lies_within(all, region)) return all;
      part = part.clipped(all.bounds->narrow().value_or(part));
    }
    Rect other = part;
    if (part.width() > part.height()) {
      part.right = other.left = part.left + part.width() / 2;
    } else {
      part.bottom = other.top = part.top + part.height() / 2;
    }
    parts.insert(parts.end(), {part, other});
  }
  if (total.population == 0) return Census{};
  return Census{total.population, BigRect::from(total.bounds)};
}

bool SelectionCount::update(const std::optional<Rect>& selection, const BoardVersion& board, const Census& whole,
                            bool running) {
  if (!selection || lies_within(whole, *selection)) {
    task_.cancel();
    asked_.reset();
    const std::optional<BigInt> known = selection ? std::optional(whole.population) : std::nullopt;
    return std::exchange(population_, known) != known;
  }
  const bool changed = task_.collect();
  Request wanted{*selection, board, running};
  // A running board is always ahead of its count, which would never end if it began again each time.
  if (asked_ == wanted || (task_.busy() && running && asked_ && asked_->running)) return changed;
  asked_ = std::move(wanted);
  count(true);
  return changed;
}

void SelectionCount::count(bool quickly) {
  task_.start([this, quickly, request = *asked_](const std::stop_token& stop) -> LatestTask::Reply {
    const auto board = request.board.timeline->board();
    const std::optional<Census> census =
        quickly ? census_within(*board, request.region, stop, 1) : census_within(*board, request.region, stop);
    return [this, census, again = !census && quickly && !request.running] {
      population_ = census ? std::optional(census->population) : std::nullopt;
      if (again) count(false);
    };
  });
}

}  // namespace wl

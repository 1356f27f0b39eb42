#include "host/services/session/ghost.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/numbers.hpp"
#include "host/services/session/camera.hpp"
#include "host/services/session/forecast.hpp"
#include "host/services/session/job_runner.hpp"
#include "host/services/timeline/carried_cells.hpp"

namespace wl {
namespace {

TrialPaste trial_of(const PlacedFloating& paste, const Rule& rule) {
  const Floating& floating = *paste.cells;
  if (floating.clip.cells.block_count() > ForecastLimits().most_blocks) throw LimitError("the paste is too large");
  const Cells cells = floating.clip.cells.moved(paste.place.left, paste.place.top);
  return {.vacated = floating.vacated,
          .uncovered = floating.uncovered,
          .cells = Cells(*carried_cells(floating.rule, rule, borrow_cells(cells))),
          .box = paste.place,
          .mode = paste.mode};
}

}  // namespace

void Ghost::set_lead(const BigInt& generations) {
  if (generations < 0 || generations > kLongestLead) {
    throw InputError(fmt::format("a ghost is at most {} generations on", with_separators(kLongestLead)));
  }
  lead_ = static_cast<int>(generations.get_si());
}

int Ghost::longer_lead() const { return std::min(static_cast<int>(std::bit_ceil(lead_ + 1U)), kLongestLead); }

int Ghost::shorter_lead() const { return static_cast<int>(std::bit_floor(std::max(lead_, 1) - 1U)); }

GhostPicture Ghost::paint(const Request& request, const std::stop_token& stop) {
  GhostPicture picture{.cause = request.cells, .lead = request.lead};
  try {
    const auto board = request.board.timeline->board();
    const Forecast future = forecast(*board, trial_of(request.cells, board->rule()), request.lead, stop);
    picture.generations = future.generations;
    picture.exact = future.exact;
    const std::optional<BigRect> live = future.board->census().bounds;
    const Rect shown =
        live ? narrowed_cells(request.view).clipped(live->narrow().value_or(Rect::everything())) : Rect{};
    if (shown.empty()) return picture;
    picture.cells = {Clip::cut_from(StoppableCells(*future.board, stop), shown, UINT64_MAX), {shown.left, shown.top}};
    picture.population = picture.cells.clip.cells.census().population.get_ui();
    // No finer than the screen, where a lone cell would fade away.
    const std::int64_t samples = (std::max(shown.width(), shown.height()) >> std::min(request.view.level, 62)) + 1;
    picture.silhouette = silhouette_of(picture.cells.clip, static_cast<int>(samples));
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception&) {
    picture.problem = current_failure();
  }
  return picture;
}

bool Ghost::update(const std::optional<PlacedFloating>& cells, const BoardVersion& board, bool running,
                   const View& view, double now) {
  const bool wanted = cells && lead_ != 0;
  bool changed = false;
  // A paste goes along to another tab, but its ghost does not.
  if (asked_ && (!wanted || asked_->board.timeline != board.timeline)) {
    task_.cancel();
    asked_.reset();
    pictured_ = {};
    changed = std::exchange(picture_, nullptr) != nullptr;
  }
  if (!wanted) return changed;
  changed |= task_.collect();
  ask({*cells, lead_, board, view}, now);
  // A running board is always ahead of its ghost, which would flicker if that counted.
  const bool board_changed = picture_ && !running && pictured_ != board;
  return std::exchange(board_changed_, board_changed) != board_changed || changed;
}

void Ghost::ask(Request wanted, double now) {
  if (asked_ == wanted) return;
  // Work that began again at every change would show nothing while the pointer moves or the board runs. So it is
  // dropped only if it is slow, and is for cells that have since moved.
  constexpr double kSlowSeconds = 0.15;
  const bool moved = asked_ && (asked_->cells != wanted.cells || asked_->lead != wanted.lead);
  if (task_.busy() && !(moved && now > asked_at_ + kSlowSeconds)) return;
  asked_ = wanted;
  asked_at_ = now;
  task_.start([this, request = std::move(wanted)](const std::stop_token& stop) -> LatestTask::Reply {
    return [this, board = request.board, picture = std::make_shared<const GhostPicture>(paint(request, stop))] {
      picture_ = picture;
      pictured_ = board;
    };
  });
}

}  // namespace wl

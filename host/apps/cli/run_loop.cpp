#include "host/apps/cli/run_loop.hpp"

#include <new>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/engines/tiles/pass_counts.hpp"
#include "host/model/pattern/stoppable_cells.hpp"

namespace wl {

RunLoop::RunLoop(const RunSettings& settings, Team& team, Backend& board, Outputs& outputs, JobDisplay& display,
                 FilmReach* reach, std::stop_token interrupt)
    : settings_(settings),
      team_(team),
      board_(board),
      outputs_(outputs),
      display_(display),
      reach_(reach),
      sampling_(settings.sampling()),
      interrupt_(std::move(interrupt)),
      time_limit_(settings.end_time, interrupt_),
      control_{.stop = time_limit_.token()},
      record_{.watched = settings.until_stable} {}

RunRecord RunLoop::run(const std::optional<BigInt>& target, SettlingOptions waiting) {
  try {
    // The film's region is updated first, because a sample that fails saves a checkpoint, which holds the region.
    if (reach_ != nullptr && board_.generation() == reach_->start()) reach_->look(board_);
    outputs_.sample_first(board_);
    restart_checkpoint_timer();
    restart_sample_timer();
    if (settings_.until_stable ? settle(target, std::move(waiting)) : advance_to(*target)) {
      if (reach_ != nullptr) reach_->look(board_);
      outputs_.sample(board_);
    } else if (team_.any(interrupt_.stop_requested())) {
      record_.outcome = Outcome::Interrupted;
    } else {
      record_.outcome = Outcome::OutOfTime;
      outputs_.sample(board_);
    }
  } catch (const Interrupted&) {
    record_.outcome = Outcome::Interrupted;
  } catch (const LimitError& error) {
    record_.outcome = Outcome::PastLimit;
    record_.limit = error.what();
  } catch (const std::bad_alloc&) {
    record_.outcome = Outcome::PastLimit;
    record_.limit = out_of_memory_message();
  }
  record_.watched_to = board_.generation();
  record_.updates = board_.usage().updates;
  record_.shares = board_.shares();
  return std::move(record_);
}

bool RunLoop::advance_to(const BigInt& target) {
  const BigInt* const step = sampling_.step();
  const BigInt* const checkpoint_interval = std::get_if<BigInt>(&settings_.checkpoint_every);
  const bool counts_rows = outputs_.wants_only_censuses(board_) && *step <= kLongestCountedStep;
  for (BigInt generation = board_.generation(); generation < target;) {
    // One vote serves both, so that a job that nobody watches makes no more.
    if (team_.any(control_.stop.stop_requested() || display_.wants_board())) {
      if (team_.any(control_.stop.stop_requested())) return false;
      timed([&] { display_.show_board(); });  // As on one process, where a watcher holds up the advance itself.
    }
    set_deadline();
    const BigInt sample_due = outputs_.wants_samples() ? sampling_.next(generation).value_or(target + 1) : target + 1;
    const BigInt checkpoint_due =
        checkpoint_interval != nullptr ? next_multiple(generation, *checkpoint_interval) : target + 1;
    const BigInt look_due = reach_ != nullptr ? reach_->next_look(generation) : target + 1;

    const BigInt pause = std::min({target, checkpoint_due, look_due});
    if (counts_rows && sample_due - generation == *step && pause - sample_due >= *step) {
      advance_by_rows((pause - generation) / *step, *step);
    } else {
      timed([&] { board_.advance(std::min(pause, sample_due) - generation, control_); });
    }

    generation = board_.generation();
    if (generation == look_due) reach_->look(board_);
    if (generation == sample_due || has_come(sample_time_)) {
      outputs_.sample(board_);
      restart_sample_timer();
    }
    if (generation == checkpoint_due || has_come(checkpoint_time_)) {
      outputs_.checkpoint(board_);
      restart_checkpoint_timer();
    }
  }
  return true;
}

void RunLoop::advance_by_rows(const BigInt& samples, const BigInt& step) {
  // Whole passes, on the CPU and on the GPU, so that they keep one length and tiles may sleep. But few, since on a full
  // disk the checkpoint must find room for them.
  constexpr unsigned long kMostRows = 120;
  constexpr std::chrono::milliseconds kLongestWait(250);
  const Clock::time_point soon = Clock::now() + kLongestWait;
  const AdvanceControl control{control_.stop, std::min(soon, control_.deadline.value_or(soon))};
  const BigInt first = board_.generation() + step;
  std::vector<Census> rows;
  const auto keep = [&rows](std::span<const Census> some) { rows.insert(rows.end(), some.begin(), some.end()); };
  try {
    timed([&] { board_.advance_counting(std::min<BigInt>(samples, kMostRows).get_ui(), step, control, keep); });
  } catch (...) {
    outputs_.add_rows(board_, first, rows);
    throw;
  }
  outputs_.add_rows(board_, first, rows);
}

void RunLoop::timed(const std::function<void()>& advance) {
  const Clock::time_point started = Clock::now();
  const auto count_time = [&] { record_.seconds += std::chrono::duration<double>(Clock::now() - started).count(); };
  try {
    advance();
  } catch (...) {
    count_time();
    throw;
  }
  count_time();
}

bool RunLoop::settle(const std::optional<BigInt>& bound, SettlingOptions waiting) {
  const RunOn step = [&](const BigInt& generations) {
    const BigInt wanted = board_.generation() + generations;
    return advance_to(std::min(wanted, bound.value_or(wanted))) && board_.generation() == wanted;
  };
  const BoardOpener open = [this](const Pattern& pattern) {
    return team_.open_copy(pattern, settings_.backend, control_.stop);
  };
  waiting.stop = control_.stop;
  waiting.any = [this](bool vote) { return team_.any(vote); };
  const Clock::time_point started = Clock::now();
  record_.settling = run_until_stable(board_, step, open, std::move(waiting));
  record_.seconds = std::chrono::duration<double>(Clock::now() - started).count();
  return record_.settling || !team_.any(control_.stop.stop_requested());
}

void RunLoop::restart_checkpoint_timer() {
  if (const auto* time = std::get_if<std::chrono::milliseconds>(&settings_.checkpoint_every)) {
    checkpoint_time_ = Clock::now() + *time;
  }
}

void RunLoop::restart_sample_timer() {
  if (sampling_.time() != nullptr) sample_time_ = Clock::now() + *sampling_.time();
}

void RunLoop::set_deadline() {
  control_.deadline = display_.deadline();
  for (const std::optional<Clock::time_point>& time : {checkpoint_time_, sample_time_}) {
    if (time) control_.deadline = std::min(*time, control_.deadline.value_or(*time));
  }
}

bool RunLoop::has_come(const std::optional<Clock::time_point>& time) {
  return time && team_.any(Clock::now() >= *time);
}

}  // namespace wl

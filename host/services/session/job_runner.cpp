#include "host/services/session/job_runner.hpp"

#include <unistd.h>

#include <algorithm>

#include "host/model/pattern/stoppable_cells.hpp"

namespace wl {

void give_way_to_the_window() {
  // On Linux this is the calling thread's alone. If it fails, the window merely shares the cores equally.
  [[maybe_unused]] const int niceness = nice(10);
}

std::string current_failure() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "there is not enough memory for that";
  } catch (const std::exception& error) {
    return error.what();
  }
}

JobRunner::JobRunner(Document document, Desktop& desktop, Notices& notices)
    : desktop_(desktop), notices_(notices), state_(document.state()), document_(std::move(document)) {
  for (std::string& warning : document_.take_warnings()) notices_.warn(std::move(warning));
  thread_ = std::jthread([this](const std::stop_token& closing) { serve(closing); });
}

JobRunner::~JobRunner() { cancel(Kind::Required); }

void JobRunner::post(Kind kind, std::string label, Work work) {
  cancel(Kind::Playback);
  open_.push_back({kind, std::move(label), {}});
  {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back({std::move(work), open_.back().stop.get_token()});
  }
  posted_.notify_one();
}

void JobRunner::edit(std::string label, std::function<void(Document&)> work) {
  post(Kind::Required, std::move(label), [work = std::move(work)](Document& document, const std::stop_token&) {
    work(document);
    return Reply{};
  });
}

void JobRunner::cancel(Kind up_to) {
  for (Ticket& ticket : open_) {
    if (ticket.kind <= up_to) ticket.stop.request_stop();
  }
}

void JobRunner::stop_current() {
  if (!idle()) open_.front().stop.request_stop();
}

bool JobRunner::has(Kind kind) const {
  return std::ranges::any_of(
      open_, [kind](const Ticket& ticket) { return ticket.kind == kind && !ticket.stop.stop_requested(); });
}

bool JobRunner::collect() {
  std::deque<Outcome> ended;
  {
    const std::scoped_lock lock(mutex_);
    ended.swap(outcomes_);
  }
  for (Outcome& outcome : ended) {
    if (outcome.stopped && current().kind == Kind::Required) {
      notices_.warn(current().label + " was stopped, and changed nothing");
    }
    open_.pop_front();
    ++revision_;
    const DocumentState before = std::exchange(state_, std::move(outcome.state));
    if (state_.timeline != before.timeline || state_.edits != before.edits || state_.jumps != before.jumps) {
      notices_.withdraw_answer();
    }
    for (std::string& warning : outcome.warnings) notices_.warn(std::move(warning));
    if (outcome.error) {
      ++failures_;
      notices_.error(std::move(*outcome.error));
    }
    if (outcome.reply) outcome.reply();
  }
  return !ended.empty();
}

void JobRunner::serve(const std::stop_token& closing) {
  give_way_to_the_window();
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, closing, [this] { return !jobs_.empty(); })) {
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    Outcome outcome = run(job);
    lock.lock();
    outcomes_.push_back(std::move(outcome));
    desktop_.wake();
  }
}

JobRunner::Outcome JobRunner::run(const Job& job) {
  Outcome outcome;
  try {
    throw_if_stopped(job.stop);
    document_.set_stop(job.stop);
    outcome.reply = job.work(document_, job.stop);
  } catch (const Interrupted&) {
    outcome.stopped = true;
  } catch (const std::exception&) {
    outcome.error = current_failure();
  }
  outcome.state = document_.state();
  outcome.warnings = document_.take_warnings();
  return outcome;
}

}  // namespace wl

#include "host/apps/web/live/command_queue.hpp"

#include <algorithm>

#include "host/apps/web/live/limits.hpp"
#include "host/base/error.hpp"

namespace wl::live {
namespace {

bool is_scrub(const QueuedCommand& queued) {
  const auto* const jump = std::get_if<GoTo>(&queued.command.action);
  return jump != nullptr && jump->scrub;
}

bool ends_a_jump(const QueuedCommand& queued) {
  const auto& action = queued.command.action;
  if (const auto* const button = std::get_if<Button>(&action)) {
    return *button == Button::Pause || *button == Button::Reset || *button == Button::Clear;
  }
  return (std::holds_alternative<GoTo>(action) && !is_scrub(queued)) || std::holds_alternative<Open>(action) ||
         std::holds_alternative<NewSoup>(action);
}

bool is_from_editor(const QueuedCommand& queued) { return queued.rights == Rights::Edit; }

}  // namespace

void CommandQueue::push(QueuedCommand queued) {
  const std::scoped_lock lock(mutex_);
  const bool full = waiting_.size() >= kWaitingCommands || bytes_ + queued.command.bytes > kWaitingBytes;
  // There is always room to end the jump that has filled the queue.
  if (full && (!ends_a_jump(queued) || std::ranges::any_of(waiting_, ends_a_jump))) {
    throw LimitError("too many commands are waiting for the board; try again when it has caught up");
  }
  if (is_scrub(queued) && !waiting_.empty() && is_scrub(waiting_.back())) waiting_.back().superseded = true;
  bytes_ += queued.command.bytes;
  waiting_.push_back(std::move(queued));
}

std::optional<QueuedCommand> CommandQueue::pop(bool watchers) {
  const std::scoped_lock lock(mutex_);
  const auto next = watchers ? waiting_.begin() : std::ranges::find_if(waiting_, is_from_editor);
  if (next == waiting_.end()) return std::nullopt;
  QueuedCommand queued = std::move(*next);
  waiting_.erase(next);
  bytes_ -= queued.command.bytes;
  return queued;
}

bool CommandQueue::has_any(bool watchers) const {
  const std::scoped_lock lock(mutex_);
  return watchers ? !waiting_.empty() : std::ranges::any_of(waiting_, is_from_editor);
}

bool CommandQueue::has_interruption() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(waiting_, ends_a_jump);
}

}  // namespace wl::live

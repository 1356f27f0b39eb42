#include "host/apps/python/turns.hpp"

#include <algorithm>

namespace warplife::python {

Turn::Turn(Turns& turns, Access access, WithoutGil& gil) : turns_(turns) {
  const bool reads = access == Access::Read;
  const auto is_free = [&] { return reads ? !turns.running_ : turns.stack_.empty(); };
  const auto answer = [&] {
    if (reads) ++turns.reads_answered_;
    turns.changed_.notify_all();
  };
  std::unique_lock lock(turns.mutex_);
  if (reads) ++turns.reads_asked_;
  while (!is_free()) {
    if (!reads && WithoutGil::in_callback() && std::ranges::any_of(turns.stack_, &Turn::long_)) {
      throw Busy("a progress callback or a signal handler may read a running simulation, but not change it");
    }
    if (turns.changed_.wait_for(lock, kSignalInterval, is_free)) break;
    // A handler may take any time, which a paused call should not wait for.
    answer();
    lock.unlock();
    gil.handle_signals();
    lock.lock();
    if (reads) ++turns.reads_asked_;
  }
  answer();
  begin();
}

Turn::Turn(Turns& turns, std::try_to_lock_t) : turns_(turns) {
  const std::lock_guard lock(turns.mutex_);
  if (!turns.running_) begin();
}

Turn::~Turn() {
  if (!granted_) return;
  const std::lock_guard lock(turns_.mutex_);
  std::erase(turns_.stack_, this);
  if (!paused_) turns_.running_ = false;
  turns_.changed_.notify_all();
}

void Turn::begin() {
  turns_.stack_.push_back(this);
  turns_.running_ = granted_ = true;
}

void Turn::mark_long() {
  const std::lock_guard lock(turns_.mutex_);
  long_ = true;
}

bool Turn::readers_are_waiting() const {
  const std::lock_guard lock(turns_.mutex_);
  return turns_.reads_answered_ != turns_.reads_asked_;
}

void Turn::pause() {
  const std::lock_guard lock(turns_.mutex_);
  paused_ = true;
  turns_.running_ = false;
  turns_.changed_.notify_all();
}

void Turn::resume() {
  std::unique_lock lock(turns_.mutex_);
  turns_.changed_.wait(lock, [this, asked = turns_.reads_asked_] {
    return turns_.reads_answered_ >= asked && !turns_.running_ && turns_.stack_.back() == this;
  });
  paused_ = false;
  turns_.running_ = true;
}

}  // namespace warplife::python

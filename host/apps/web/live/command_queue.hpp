#pragma once

#include <deque>
#include <mutex>

#include "host/apps/web/live/audience.hpp"

namespace wl::live {

struct QueuedCommand {
  ClientId client = 0;
  Rights rights = Rights::Watch;
  Command command;
  bool superseded = false;  ///< A scrub that the next command, another, makes needless.
};

/// The commands that wait for the board, oldest first. Any thread may call.
class CommandQueue {
 public:
  /// Throws LimitError when it is full.
  void push(QueuedCommand queued);
  /// Without `watchers`, their downloads are passed over.
  std::optional<QueuedCommand> pop(bool watchers);
  /// Whether `pop` would give one.
  [[nodiscard]] bool has_any(bool watchers) const;
  /// Whether one waits that ends a jump.
  [[nodiscard]] bool has_interruption() const;

 private:
  mutable std::mutex mutex_;
  std::deque<QueuedCommand> waiting_;
  std::size_t bytes_ = 0;
};

}  // namespace wl::live

// Sharing one simulation between Python's threads, progress callbacks and signal handlers.
//
// The library serves one call at a time, but a long call may be read from while it reports its progress. So the calls
// that are open on a simulation form a stack, of which only the top one can be running:
//
// - A change waits until the stack is empty.
// - A read waits until nothing is running, which is at the next report of a long call at the latest.
// - A paused call resumes when it is on top again.
//
// No running call waits for Python, so a read always gets its turn. Only a change from within a callback could wait for
// ever, and that is refused.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "host/apps/python/gil.hpp"

namespace warplife::python {

/// How long a thread waits before it looks for Ctrl+C.
inline constexpr std::chrono::milliseconds kSignalInterval(50);

enum class Access : std::uint8_t { Read, Change };

/// A callback has tried to change a simulation that is in a long call.
struct Busy : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Turn;

/// The calls that are open on one simulation, or are waiting for it.
class Turns {
  friend Turn;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<const Turn*> stack_;
  bool running_ = false;
  std::uint64_t reads_asked_ = 0;
  std::uint64_t reads_answered_ = 0;  // Begun, or given up.
};

/// One call's place on the stack.
class Turn {
 public:
  /// Waits for it. Throws Busy, or what a signal handler raises meanwhile.
  Turn(Turns& turns, Access access, WithoutGil& gil);
  /// For reading, if that takes no wait; see `granted`.
  Turn(Turns& turns, std::try_to_lock_t);
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  [[nodiscard]] bool granted() const { return granted_; }

  /// Says that Python code may run before the turn ends.
  void mark_long();
  [[nodiscard]] bool readers_are_waiting() const;
  void pause();
  /// First waits for the reads that have been asked for.
  void resume();

 private:
  void begin();

  Turns& turns_;
  bool granted_ = false;
  bool long_ = false;
  bool paused_ = false;
};

}  // namespace warplife::python

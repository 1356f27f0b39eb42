// Letting other Python threads run while the library works.
#pragma once

#include <nanobind/nanobind.h>

#include <warplife/warplife.hpp>

namespace warplife::python {

/// Releases the GIL for its lifetime. Its members take it back for a moment, and throw what Python raises.
class WithoutGil {
 public:
  WithoutGil();
  ~WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  /// Runs the handlers of signals that have arrived. That of Ctrl+C raises KeyboardInterrupt.
  void handle_signals();
  void call(nanobind::handle function, const Integer& argument);

  /// Whether one of those two is further up this thread's stack.
  [[nodiscard]] static bool in_callback();

 private:
  class Callback;

  PyThreadState* thread_;
};

}  // namespace warplife::python

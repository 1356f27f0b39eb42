#pragma once

#include <functional>

#include "host/apps/python/turns.hpp"

namespace warplife::python {

/// Runs `work` to the end of `turn`, on a thread of its own, since Python handles signals on the main thread only and
/// some work cannot report for seconds. Meanwhile this thread runs signal handlers, and calls `progress` unless it is
/// None. If one of them raises, `work` is cancelled, and the exception is thrown once it has returned.
void run_long_call(Turn& turn, WithoutGil& gil, nanobind::handle progress,
                   const std::function<void(const Control&)>& work);

}  // namespace warplife::python

#include "host/apps/cli/time_limit.hpp"

#include <condition_variable>
#include <mutex>

#include "host/apps/cli/intervals.hpp"

namespace wl {

Option time_limit_option(EndTime& end) {
  return {"--time-limit", "TIME", "End after 30s, 10m, 2h or 1d, and save and report as usual",
          [&end](const std::string& text) { end = std::chrono::steady_clock::now() + parse_duration(text); }};
}

TimeLimit::TimeLimit(const EndTime& end, const std::stop_token& interrupt)
    : relay_(interrupt, [this] { source_.request_stop(); }) {
  if (!end) return;
  timer_ = std::jthread([this, until = *end](const std::stop_token& cancelled) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    if (!sleeper.wait_until(lock, cancelled, until, [&] { return cancelled.stop_requested(); })) source_.request_stop();
  });
}

}  // namespace wl

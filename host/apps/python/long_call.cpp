#include "host/apps/python/long_call.hpp"

#include <exception>
#include <optional>
#include <thread>

namespace warplife::python {
namespace {

/// What the working thread tells the calling one.
struct WorkerNews {
  std::mutex mutex;
  std::condition_variable_any changed;
  std::optional<Integer> report;  // The work waits until it is taken away.
  bool finished = false;
  std::exception_ptr failure;
};

}  // namespace

void run_long_call(Turn& turn, WithoutGil& gil, nanobind::handle progress,
                   const std::function<void(const Control&)>& work) {
  const bool reports = !progress.is_none();
  WorkerNews news;
  turn.mark_long();

  // Its destructor cancels the work and waits for it.
  const std::jthread worker([&](const std::stop_token& stop) {
    const auto report = [&](const Integer& reached) {
      if (!reports && !turn.readers_are_waiting()) return;
      turn.pause();
      if (reports) {
        std::unique_lock lock(news.mutex);
        news.report = reached;
        news.changed.notify_all();
        news.changed.wait(lock, stop, [&] { return !news.report; });
      }
      turn.resume();
    };
    try {
      work({stop, report});
    } catch (...) {
      news.failure = std::current_exception();
    }
    turn.pause();  // A signal handler may be waiting to read.
    const std::lock_guard lock(news.mutex);
    news.finished = true;
    news.changed.notify_all();
  });

  while (true) {
    std::unique_lock lock(news.mutex);
    news.changed.wait_for(lock, kSignalInterval, [&] { return news.finished || news.report; });
    if (news.finished) break;
    const std::optional<Integer> report = news.report;
    lock.unlock();
    gil.handle_signals();
    if (!report) continue;
    gil.call(progress, *report);
    lock.lock();
    news.report.reset();
    news.changed.notify_all();
  }
  if (news.failure) std::rethrow_exception(news.failure);
}

}  // namespace warplife::python

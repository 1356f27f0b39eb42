#include "host/services/session/latest_task.hpp"

#include <utility>

#include "host/services/session/job_runner.hpp"

namespace wl {

void LatestTask::start(Work work) {
  cancel();
  busy_ = true;
  const std::scoped_lock lock(mutex_);
  stop_ = {};
  work_ = std::move(work);
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& closing) { serve(closing); });
  posted_.notify_one();
}

void LatestTask::cancel() {
  if (!std::exchange(busy_, false)) return;
  const std::scoped_lock lock(mutex_);
  stop_.request_stop();
  work_ = {};
  reply_.reset();
}

bool LatestTask::collect() {
  std::unique_lock lock(mutex_);
  const std::optional<Reply> reply = std::exchange(reply_, std::nullopt);
  lock.unlock();
  if (!reply) return false;
  busy_ = false;
  if (*reply) (*reply)();
  return true;
}

void LatestTask::serve(const std::stop_token& closing) {
  give_way_to_the_window();
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, closing, [this] { return static_cast<bool>(work_); })) {
    Work work = std::exchange(work_, {});
    const std::stop_token stop = stop_.get_token();
    lock.unlock();
    Reply reply;
    try {
      reply = work(stop);
    } catch (const std::exception&) {
      reply = {};
    }
    work = {};  // It may hold the last reference to a large board, which must not be freed under the lock.
    lock.lock();
    if (stop.stop_requested()) continue;
    reply_ = std::move(reply);
    wake_();
  }
}

}  // namespace wl

#include "host/services/session/file_worker.hpp"

#include "host/services/session/job_runner.hpp"

namespace wl {

void FileWorker::post(Task task) {
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
  ++open_;
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  posted_.notify_one();
}

bool FileWorker::collect() {
  if (idle()) return false;
  std::deque<Reply> ended;
  {
    const std::scoped_lock lock(mutex_);
    ended.swap(replies_);
  }
  open_ -= ended.size();
  std::erase(ended, nullptr);
  for (const Reply& reply : ended) reply();
  return !ended.empty();
}

void FileWorker::serve(const std::stop_token& stop) {
  give_way_to_the_window();
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    Reply reply;
    try {
      reply = std::exchange(task, nullptr)(stop);
    } catch (const std::exception&) {
      reply = [this, problem = current_failure()] { report_(problem); };
    }
    lock.lock();
    replies_.push_back(std::move(reply));
    wake_();
  }
}

}  // namespace wl

#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "host/services/session/desktop.hpp"
#include "host/services/session/document.hpp"
#include "host/services/session/notices.hpp"

namespace wl {

/// The thread that owns the document and does jobs on it in order, so that the window never waits for the board.
/// All members are for the main thread.
class JobRunner {
 public:
  /// From the easiest to cancel to the hardest.
  enum class Kind : std::uint8_t {
    Playback,     ///< Gives way to any other job.
    Cancellable,  ///< Can be cancelled.
    Required,     ///< An edit, or saving. Only `stop_current` ends it early.
  };

  /// What the main thread is to do once a job has ended well. May be empty.
  using Reply = std::function<void()>;
  using Work = std::function<Reply(Document&, const std::stop_token&)>;

  /// What a job throws, and what it warns of, goes to `notices`.
  JobRunner(Document document, Desktop& desktop, Notices& notices);
  ~JobRunner();

  /// `label` says what is going on, for a job that turns out to be slow.
  void post(Kind kind, std::string label, Work work);
  /// Posts a required job that needs no reply.
  void edit(std::string label, std::function<void(Document&)> work);
  /// Stops or drops the jobs of every kind up to and including this one.
  void cancel(Kind up_to);
  /// Stops the oldest job, of whatever kind, and leaves those that wait. An edit or a save then changes nothing.
  void stop_current();
  /// Takes in the jobs that have ended. Returns whether there were any.
  bool collect();

  /// As of the last job collected.
  [[nodiscard]] const DocumentState& document() const { return state_; }
  /// How many jobs have been collected.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  /// What `revision` will be once all that have been posted are collected.
  [[nodiscard]] std::uint64_t posted() const { return revision_ + open_.size(); }
  /// How many have failed.
  [[nodiscard]] std::uint64_t failures() const { return failures_; }
  [[nodiscard]] bool idle() const { return open_.empty(); }
  [[nodiscard]] bool has(Kind kind) const;

  struct Ticket {
    Kind kind;
    std::string label;
    std::stop_source stop;
  };
  /// The oldest job not yet collected. Not while idle.
  [[nodiscard]] const Ticket& current() const { return open_.front(); }

 private:
  struct Job {
    Work work;
    std::stop_token stop;
  };
  struct Outcome {
    DocumentState state;
    Reply reply;
    std::vector<std::string> warnings;
    std::optional<std::string> error;
    bool stopped = false;
  };

  void serve(const std::stop_token& closing);
  Outcome run(const Job& job);

  Desktop& desktop_;
  Notices& notices_;
  DocumentState state_;
  std::deque<Ticket> open_;
  std::uint64_t revision_ = 0;
  std::uint64_t failures_ = 0;

  Document document_;  // Only the job thread touches it.
  std::mutex mutex_;   // Guards the two queues.
  std::condition_variable_any posted_;
  std::deque<Job> jobs_;
  std::deque<Outcome> outcomes_;
  std::jthread thread_;
};

/// Lowers the priority of the calling thread, and of the workers that it starts, so that the window stays responsive.
void give_way_to_the_window();

/// The text for the user of the exception that is being handled.
std::string current_failure();

}  // namespace wl

#pragma once

#include <memory>
#include <optional>

#include "host/services/session/job_runner.hpp"
#include "host/services/session/speed.hpp"

namespace wl {

/// Moves the board through time: running at a speed, single steps and jumps. Times are in seconds.
class Playback {
 public:
  explicit Playback(JobRunner& runner) : runner_(runner) {}

  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] Speed speed() const { return speed_; }

  void run();
  /// Also ends a jump that is under way.
  void pause();
  void set_speed(Speed speed);

  // Each of these stops the running.

  /// By any number of generations, either way, but no further back than the start.
  void step(const BigInt& generations);
  void go_to(const BigInt& generation);
  /// Like `go_to`, but lets the last one finish, so that a dragged scrubber shows the generations on its way.
  void scrub_to(const BigInt& generation);
  void reset();
  void undo();
  void redo();

  /// Takes the next step if it is due and the last one has been `shown`, so that none goes unseen.
  void tick(double now, bool shown);
  /// When `tick` will next have something to do, if nothing else happens.
  [[nodiscard]] std::optional<double> due(bool shown) const;

 private:
  /// A step that was cut short. The next one finishes it, so that an oscillator that stood still keeps its phase.
  struct UnfinishedStep {
    BigInt reached;
    std::int64_t rest = 0;
  };

  void travel(std::string label, std::function<void(Document&, const std::stop_token&)> work);

  JobRunner& runner_;
  Speed speed_;
  bool running_ = false;
  double last_step_ = -1e9;
  std::uint64_t failures_ = 0;
  std::optional<BigInt> scrub_target_;
  std::shared_ptr<UnfinishedStep> unfinished_ = std::make_shared<UnfinishedStep>();  // Only jobs touch it.
};

}  // namespace wl

#include "host/services/session/playback.hpp"

#include <fmt/format.h>

#include "host/base/error.hpp"
#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

void run_flat_out(Document& document, const std::stop_token& stop) {
  // Flat out, a frame advances at most this far, or HashLife would keep doubling its pace and leave nothing to see.
  // It is a multiple of every length of pass, because a shorter pass at its end would wake all the tiles.
  constexpr std::int64_t kStride = std::int64_t{3} * 5 * 7 << 25;
  constexpr std::chrono::milliseconds kFrame{16};
  constexpr std::chrono::milliseconds kSlice{250};
  while (!stop.stop_requested()) {
    const auto start = AdvanceControl::Clock::now();
    document.advance(kStride, {stop, start + kSlice});
    std::this_thread::sleep_until(start + kFrame);
  }
}

}  // namespace

void Playback::run() {
  running_ = true;
  failures_ = runner_.failures();
  last_step_ = -1e9;
}

void Playback::pause() {
  running_ = false;
  scrub_target_.reset();
  runner_.cancel(JobRunner::Kind::Cancellable);
}

void Playback::set_speed(Speed speed) {
  if (speed.unit() != speed_.unit()) unfinished_ = std::make_shared<UnfinishedStep>();
  speed_ = speed;
  runner_.cancel(JobRunner::Kind::Playback);
}

void Playback::travel(std::string label, std::function<void(Document&, const std::stop_token&)> work) {
  running_ = false;
  runner_.post(JobRunner::Kind::Cancellable, std::move(label),
               [work = std::move(work)](Document& document, const std::stop_token& stop) {
                 work(document, stop);
                 return JobRunner::Reply{};
               });
}

void Playback::step(const BigInt& generations) {
  travel("Stepping", [generations](Document& document, const std::stop_token& stop) {
    if (generations == 1) return document.advance(generations, {stop});
    const BigInt wanted = document.board()->generation() + generations;
    document.go_to(std::max(wanted, document.state().timeline->span().first), stop);
  });
}

void Playback::go_to(const BigInt& generation) {
  pause();
  travel("Going to generation " + count_text(generation),
         [generation](Document& document, const std::stop_token& stop) {
           if (const BigInt first = document.state().timeline->span().first; generation < first) {
             throw InputError(fmt::format("this board's history begins at generation {}", count_text(first)));
           }
           document.go_to(generation, stop);
         });
}

void Playback::scrub_to(const BigInt& generation) {
  if (running_) pause();
  scrub_target_ = generation;
}

void Playback::reset() {
  pause();
  travel("Resetting", &Document::reset);
}

void Playback::undo() { travel("Undoing", &Document::undo); }

void Playback::redo() { travel("Redoing", &Document::redo); }

void Playback::tick(double now, bool shown) {
  if (running_ && runner_.failures() != failures_) running_ = false;
  if (scrub_target_ && runner_.idle() && shown) go_to(BigInt(*scrub_target_));
  const std::optional<double> time = due(shown);
  if (!time || now < *time) return;
  // Counting from when the last step was due, rather than from now, stops small delays from adding up.
  last_step_ = now - *time < speed_.interval() ? *time : now;
  const auto work = [speed = speed_, unfinished = unfinished_](Document& document, const std::stop_token& stop) {
    const BigInt from = document.board()->generation();
    const std::int64_t rest = from == unfinished->reached ? unfinished->rest : 0;
    if (speed.flat_out()) {
      run_flat_out(document, stop);
    } else {
      document.advance(rest != 0 ? rest : speed.step(), {stop});
    }
    const BigInt reached = document.board()->generation();
    *unfinished = {reached, floor_mod(BigInt((from + rest - reached) % speed.unit()).get_si(), speed.unit())};
    return JobRunner::Reply{};
  };
  runner_.post(JobRunner::Kind::Playback, "", work);
}

std::optional<double> Playback::due(bool shown) const {
  if (!running_ || !runner_.idle() || !shown) return std::nullopt;
  return last_step_ + speed_.interval();
}

}  // namespace wl

// `run --serve`'s job.
#include <thread>

#include "host/apps/web/live/audience.hpp"
#include "host/apps/web/live/live.hpp"
#include "host/services/session/job_runner.hpp"

namespace wl::live {
namespace {

constexpr Pace kJobPace{.share = 0.08, .asked_share = 0.08, .credit = std::chrono::seconds(3), .advancing = true};

class ServedJob final : public LiveJob {
 public:
  ServedJob(std::string name, std::optional<BigInt> target)
      : label_{.name = std::move(name)}, target_(std::move(target)) {
    audience_.set_pace(kJobPace);
    audience_.set_field("playback", R"({"running":true})");
    reader_ = std::jthread([this](const std::stop_token& closing) {
      while (!closing.stop_requested()) audience_.wait(closing, read_if_due());
    });
  }

  std::unique_ptr<LiveClient> connect(bool /*may_edit*/, LiveClient::Send send) override {
    return audience_.connect(false, std::move(send));
  }

  void watch(const Backend* board) override {
    const std::scoped_lock lock(mutex_);
    board_ = board;
    if (board != nullptr && !first_) first_ = board->generation();
    audience_.invalidate();
    audience_.wake();
  }

  [[nodiscard]] bool wants_board() const override {
    const Clock::time_point due = audience_.due();
    return due != kNever && due <= Clock::now();
  }

  void show(JobBoard& board) override {
    const std::scoped_lock lock(mutex_);
    show_board(board);
  }

  [[nodiscard]] bool has_clients() const override { return !audience_.empty(); }

  void finish(JobBoard* last) override {
    {
      const std::scoped_lock lock(mutex_);
      running_ = false;
      audience_.set_pace({});
      audience_.invalidate();
      if (has_clients()) last != nullptr ? show_board(*last) : show_watched();
    }
    audience_.set_field("playback", R"({"running":false})");
    audience_.flush();
  }

 private:
  /// Returns when to look again.
  Clock::time_point read_if_due() {
    const std::scoped_lock lock(mutex_);
    if (board_ == nullptr) return kNever;
    if (wants_board()) show_watched();
    return audience_.due();
  }

  void show_watched() {
    if (board_ == nullptr) return;
    const auto held = board_->hold();
    LocalBoard lent(*board_);
    show_board(lent);
  }

  void show_board(JobBoard& board) {
    const auto report = [&] {
      JobReading reading = board.read();
      first_ = std::min(first_.value_or(reading.generation), reading.generation);
      const Timeline::Span span{*first_, std::max(target_.value_or(reading.generation), reading.generation)};
      return log_.report(std::move(reading), label_, span, running_);
    };
    try {
      audience_.show(board, report, /*everyone=*/!running_);
    } catch (const std::exception&) {
      // The job matters more than its picture.
      audience_.notify(std::nullopt, {.kind = Notice::Kind::Error, .text = current_failure()});
    }
  }

  const BoardLabel label_;
  const std::optional<BigInt> target_;
  Audience audience_{Audience::Mode::Job};

  std::mutex mutex_;  // Guards all below, and is held while the board is read.
  const Backend* board_ = nullptr;
  std::optional<BigInt> first_;
  bool running_ = true;
  BoardLog log_;
  std::jthread reader_;
};

}  // namespace
}  // namespace wl::live

std::unique_ptr<wl::LiveJob> wl::make_live_job(std::string name, std::optional<BigInt> target) {
  return std::make_unique<live::ServedJob>(std::move(name), std::move(target));
}

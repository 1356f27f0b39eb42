// `serve`'s board. One thread does here what the window's does in the viewer: it posts jobs to the JobRunner, ticks the
// Playback, and reads the board between steps. It takes one command at a time, so each sees the effect of the last, and
// what goes wrong is told to the right client.
#include <thread>

#include "host/apps/web/live/board_files.hpp"
#include "host/apps/web/live/command_queue.hpp"
#include "host/apps/web/live/limits.hpp"
#include "host/apps/web/live/live.hpp"
#include "host/services/session/editor.hpp"
#include "host/services/session/playback.hpp"

namespace wl::live {
namespace {

using namespace std::chrono_literals;

/// A command that takes longer than this is announced. A jump is then also ended by a command that ends jumps.
constexpr Clock::duration kSlowCommand = 300ms;
/// A step is shown when it ends, so that an oscillator stepped by its period looks still. A slow one is also shown this
/// often on its way.
constexpr Clock::duration kSlowStepRefresh = 200ms;
/// A running board waits this long for more of a stroke, so that a stroke is one edit of one generation.
constexpr Clock::duration kStrokeWait = 300ms;

constexpr Pace kPausedPace;
constexpr Pace kSteppingPace{.share = 0.5, .asked_share = 0.5, .credit = 250ms};
constexpr Pace kFlatOutPace{.share = 0.25, .asked_share = 0.5, .credit = 500ms, .advancing = true};
constexpr Pace kWatcherDownloadPace{.share = 0.1};

Document first_document(BoardRequest request, const BackendOptions& options, const Warn& warn) {
  Document document(std::move(request), options);
  document.forbid_rule_files(document.board()->rule());
  for (const std::string& warning : document.take_warnings()) {
    if (warn) warn(warning);
  }
  return document;
}

/// A page has a clipboard and a screen of its own.
class NoDesktop final : public Desktop {
 public:
  explicit NoDesktop(Audience& audience) : audience_(audience) {}

  [[nodiscard]] std::string clipboard() const override { return {}; }
  void set_clipboard(const std::string& /*text*/) override {}
  [[nodiscard]] bool fullscreen() const override { return false; }
  void set_fullscreen(bool /*fullscreen*/) override {}
  void wake() override { audience_.wake(); }

 private:
  Audience& audience_;
};

class ServedBoard final : public Live {
 public:
  ServedBoard(Document document, bool paused) : runner_(std::move(document), desktop_, notices_) {
    if (!paused) playback_.run();
    publish_playback();
    thread_ = std::jthread([this](const std::stop_token& closing) {
      while (!closing.stop_requested()) audience_.wait(closing, guarded_tick());
    });
  }

  std::unique_ptr<LiveClient> connect(bool may_edit, LiveClient::Send send) override {
    return audience_.connect(may_edit, std::move(send));
  }

 private:
  /// The command that is being carried out.
  struct InHand {
    ClientId client = 0;
    bool from_watcher = false;
    Clock::time_point began;
    std::uint64_t failures = 0;       // The runner's, when it began.
    bool jumps = false;               // Whether it can be cut short.
    std::optional<Point> paste_at;    // Where the cells go, once they have been read.
    std::optional<std::string> file;  // As for `Audience::complete`.
  };

  /// Where one client's stroke has got to.
  struct Pen {
    Point last;
    std::shared_ptr<State> state;  // The stroke's first job decides it.
  };

  Clock::time_point guarded_tick() {
    try {
      return tick(Clock::now());
    } catch (const std::exception&) {
      playback_.pause();
      notices_.error(current_failure());
      return Clock::now() + kSlowCommand;
    }
  }

  /// Returns when there will next be something to do, if nothing else happens.
  Clock::time_point tick(Clock::time_point now) {
    if (runner_.collect()) note_change(now);
    pass_on_notices();
    if (in_hand_ && runner_.idle()) finish_command(now);
    slow_ = in_hand_ && now >= in_hand_->began + kSlowCommand;
    if (in_hand_ && in_hand_->jumps && (slow_ || cutting_jumps_) && queue_.has_interruption()) {
      cutting_jumps_ = true;
      playback_.pause();
    }
    if (!in_hand_) playback_.tick(seconds(now), false);  // A failure stops it.
    publish_playback();
    show_if_due(now);

    const bool watchers = now >= download_budget_.due(kWatcherDownloadPace, false) || !playback_.running();
    if (!in_hand_ && queue_.has_any(watchers)) {
      runner_.cancel(JobRunner::Kind::Playback);
      if (!runner_.idle()) return kNever;
      begin_command(*queue_.pop(watchers), now);
      return now;
    }
    if (!in_hand_ && now >= drawing_until_ && runner_.idle()) {
      playback_.tick(seconds(Clock::now()), true);
      refresh_at_ = now + kSlowStepRefresh;
    }
    return next_tick(now, watchers);
  }

  [[nodiscard]] Clock::time_point next_tick(Clock::time_point now, bool watchers) const {
    Clock::time_point next = audience_.due(is_mid_step(now));
    if (is_mid_step(now) && is_travelling()) next = std::min(next, refresh_at_);
    if (in_hand_) return slow_ ? next : std::min(next, in_hand_->began + kSlowCommand);
    if (!watchers) next = std::min(next, download_budget_.due(kWatcherDownloadPace, false));
    if (const std::optional<double> due = playback_.due(true)) {
      const auto wait = std::chrono::duration<double>(std::max(0.0, *due - seconds(now)));
      next = std::min(next, std::max(drawing_until_, now + std::chrono::ceil<Clock::duration>(wait)));
    }
    return next;
  }

  [[nodiscard]] double seconds(Clock::time_point time) const {
    return std::chrono::duration<double>(time - started_).count();
  }

  // Showing.

  void note_change(Clock::time_point now) {
    const DocumentState& document = runner_.document();
    if (std::exchange(timeline_, document.timeline) != document.timeline) ++board_id_;
    reading_.reset();
    refresh_at_ = now + kSlowStepRefresh;
    audience_.invalidate();
  }

  void pass_on_notices() {
    const Notices told = std::exchange(notices_, {});
    for (const Notice& notice : told.all()) {
      audience_.notify(in_hand_ ? std::optional(in_hand_->client) : std::nullopt, notice);
    }
  }

  void publish_playback() {
    const PlaybackFacts facts{.running = playback_.running(),
                              .notch = playback_.speed().notch(),
                              .busy = slow_ && !runner_.idle() ? runner_.current().label : "",
                              .can_undo = runner_.document().can_undo || playback_.running(),
                              .can_redo = runner_.document().can_redo};
    if (facts == published_) return;
    published_ = facts;
    audience_.set_field("playback", playback_json(facts));
  }

  [[nodiscard]] bool is_travelling() const { return !runner_.idle() && (!in_hand_ || in_hand_->jumps); }
  [[nodiscard]] bool is_flat_out() const { return playback_.running() && playback_.speed().flat_out(); }

  /// Whether only the clients that ask are shown the board, because a job will soon have changed it.
  [[nodiscard]] bool is_mid_step(Clock::time_point now) const {
    return !runner_.idle() && !(is_travelling() && (is_flat_out() || now >= refresh_at_));
  }

  void show_if_due(Clock::time_point now) {
    const bool mid_step = is_mid_step(now);
    const bool advancing = is_flat_out() || (is_travelling() && !mid_step);
    audience_.set_pace(advancing ? kFlatOutPace : playback_.running() ? kSteppingPace : kPausedPace);
    if (audience_.due(mid_step) > now) return;

    const DocumentState& document = runner_.document();
    const std::shared_ptr<const Backend> board = document.timeline->board();
    const auto held = board->hold();
    LocalBoard lent(*board);
    audience_.show(lent, [&] {
      // A census can cost more than a paint, so a pan over a board that stands still takes none.
      if (!reading_ || !runner_.idle()) reading_ = lent.read();
      Timeline::Span span = document.timeline->span();
      span = {std::min(span.first, reading_->generation), std::max(span.last, reading_->generation)};
      return log_.report(*reading_, {board_id_, document.name, document.notes}, span,
                         playback_.running() || is_travelling());
    });
    if (!mid_step) refresh_at_ = now + kSlowStepRefresh;
  }

  // Commands.

  void begin_command(QueuedCommand queued, Clock::time_point now) {
    in_hand_ = InHand{.client = queued.client,
                      .from_watcher = queued.rights != Rights::Edit,
                      .began = now,
                      .failures = runner_.failures()};
    refresh_at_ = now + kSlowStepRefresh;
    cutting_jumps_ = cutting_jumps_ && queue_.has_interruption();
    if (!queued.superseded) std::visit([this](auto& action) { begin(action); }, queued.command.action);
  }

  void finish_command(Clock::time_point now) {
    if (in_hand_->paste_at && editor_.floating()) {
      editor_.put_down(*in_hand_->paste_at);
      editor_.drop_floating();
      return;
    }
    // Playback stops at any job's failure, but a refused command is to change nothing.
    if (playback_.running() && runner_.failures() != in_hand_->failures) playback_.run();
    if (!playback_.running()) log_.restart_rate();
    if (in_hand_->from_watcher)
      download_budget_.spend(kWatcherDownloadPace, false, in_hand_->began, now - in_hand_->began);
    InHand ended = *std::exchange(in_hand_, std::nullopt);
    slow_ = false;
    publish_playback();
    audience_.invalidate();
    audience_.complete(ended.client, std::move(ended.file));
  }

  // The audience deals with these three itself.
  void begin(const Refused& /*refused*/) {}
  void begin(const Ack& /*ack*/) {}
  void begin(const ClientCamera& /*camera*/) {}

  void begin(Button button) {
    in_hand_->jumps = button != Button::Clear;
    switch (button) {
      case Button::Run:
        return playback_.running() ? void() : playback_.run();
      case Button::Pause:
        return playback_.pause();
      case Button::Reset:
        return playback_.reset();
      case Button::Undo:
        return playback_.undo();
      case Button::Redo:
        return playback_.redo();
      case Button::Clear:
        return replace_board("Clearing", empty_board);
    }
  }

  void begin(const SetSpeed& speed) {
    playback_.set_speed(Speed(speed.notch));
    log_.restart_rate();
  }

  void begin(const Step& step) {
    in_hand_->jumps = true;
    playback_.step(step.by);
  }

  void begin(const GoTo& jump) {
    in_hand_->jumps = true;
    playback_.go_to(jump.generation);
  }

  void begin(Stroke& stroke) {
    // Clients come and go, and a forgotten pen only makes a stroke begin again.
    constexpr std::size_t kMostPens = 64;
    if (pens_.size() >= kMostPens && !pens_.contains(in_hand_->client)) pens_.erase(pens_.begin());
    Pen& pen = pens_[in_hand_->client];
    const bool begins = stroke.begin || !pen.state;
    if (begins) pen.state = std::make_shared<State>(stroke.erase ? 0 : stroke.state);
    const Point first = stroke.points.front();
    const Point from = !begins && line_length(pen.last, first) <= kStrokeCells ? pen.last : first;
    pen.last = stroke.points.back();
    // Nothing else may have changed the board since, or this part would be undone with that.
    const bool continues = !begins && last_stroke_ == std::tuple(in_hand_->client, board_id_, runner_.document().edits);

    const auto draw = [this, points = std::move(stroke.points), state = pen.state, from, begins, continues](
                          Document& document, const std::stop_token&) -> JobRunner::Reply {
      const auto board = document.board();
      if (begins && Cells(*board, Rect::at(from, 1, 1)).state(from) == *state) *state = 0;
      Cells cells;
      Point last = from;
      for (const Point& point : points) {
        cells.add(line_of_cells(std::exchange(last, point), point, board->rule().look().tiling));
      }
      document.draw(cells, *state, continues);
      return [this] {
        last_stroke_ = {in_hand_->client, board_id_, runner_.document().edits};
        drawing_until_ = Clock::now() + kStrokeWait;
      };
    };
    runner_.post(JobRunner::Kind::Required, "Drawing", draw);
  }

  void begin(Paste& paste) {
    in_hand_->paste_at = paste.middle;
    editor_.lift(std::move(paste.text), "the pasted text");
  }

  void begin(Open& file) {
    replace_board("Opening", [file = std::move(file)](const Document& old) { return opened_board(old, file); });
  }

  void begin(const NewSoup& soup) {
    replace_board("Making a soup", [soup](const Document& old) { return soup_board(old, soup); });
  }

  void begin(SetRule& rule) {
    runner_.edit("Changing the rule", [text = std::move(rule.text)](Document& document) {
      const RuleAndGrid found = open_rule(text, document.state().rule_search());
      document.set_rule(found.rule, found.grid.value_or(document.board()->grid()));
    });
  }

  void begin(const Download& download) {
    in_hand_->file.emplace();
    const auto write = [this, download](Document& document, const std::stop_token& stop) -> JobRunner::Reply {
      std::vector<std::string> warnings;
      const Warn warn = [&warnings](const std::string& warning) { warnings.push_back(warning); };
      std::string file = download_message(document, download.format, warn, stop);
      return [this, file = std::move(file), warnings = std::move(warnings)]() mutable {
        in_hand_->file = std::move(file);
        for (const std::string& warning : warnings) notices_.warn(warning);
      };
    };
    runner_.post(JobRunner::Kind::Required, "Writing a download", write);
  }

  void replace_board(std::string label, std::function<Document(const Document&)> make) {
    runner_.post(JobRunner::Kind::Required, std::move(label),
                 [this, make = std::move(make)](Document& document, const std::stop_token&) {
                   document = make(document);
                   return [this] { playback_.pause(); };
                 });
  }

  CommandQueue queue_;
  Audience audience_{Audience::Mode::Board, [this](ClientId client, Rights rights, Command command) {
                       queue_.push({client, rights, std::move(command)});
                     }};
  NoDesktop desktop_{audience_};

  // Only `thread_` touches the rest.
  Notices notices_;
  JobRunner runner_;
  Playback playback_{runner_};
  Editor editor_{runner_, desktop_, notices_};
  const Clock::time_point started_ = Clock::now();

  std::shared_ptr<const Timeline> timeline_ = runner_.document().timeline;
  std::uint64_t board_id_ = 1;
  BoardLog log_;
  std::optional<JobReading> reading_;  // Absent once a job has ended since.
  std::optional<PlaybackFacts> published_;
  Clock::time_point refresh_at_;

  std::optional<InHand> in_hand_;
  bool slow_ = false;
  bool cutting_jumps_ = false;  // Once one jump has been ended, so are those that wait before the interruption.
  TimeBudget download_budget_;
  std::map<ClientId, Pen> pens_;
  std::tuple<ClientId, std::uint64_t, std::uint64_t> last_stroke_;  // Its client, board and count of edits.
  Clock::time_point drawing_until_;
  std::jthread thread_;
};

}  // namespace
}  // namespace wl::live

std::unique_ptr<wl::Live> wl::make_live_board(BoardRequest request, const BackendOptions& options, bool paused,
                                              const Warn& warn) {
  return std::make_unique<live::ServedBoard>(live::first_document(std::move(request), options, warn), paused);
}

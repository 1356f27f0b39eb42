// Session: the flow of time and frames.
#include "host/services/session/session.hpp"

#include <cmath>
#include <random>

#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

/// A job that takes longer than this is announced.
constexpr double kPatienceSeconds = 0.3;
constexpr double kFrameSeconds = 1.0 / 60;

}  // namespace

Session::Session(Document document, Desktop& desktop, FrameTarget& target, const UserFiles& files)
    : desktop_(desktop),
      runner_(std::move(document), desktop, notices_),
      settings_(files.settings, desktop, notices_),
      parts_(files.parts, runner_, desktop, notices_),
      recovery_(files.recovery, runner_, tabs_, desktop, notices_),
      opened_(subject_of(runner_.document().timeline->board()->census(), runner_.document().timeline->board()->grid())),
      fill_seed_(std::random_device{}()),
      painter_(target, [&desktop] { desktop.wake(); }) {
  adopt_rule(runner_.document().timeline->board()->rule());
  for (const Theme& theme : themes()) {
    if (theme.name == settings().theme) looks_.theme = &theme;
  }
  if (!runner_.document().source_path.empty()) settings().note_file(runner_.document().source_path);
  if (!settings().author.empty())
    runner_.edit("", [user = settings().author](Document& first) { first.set_user(user); });
}

void Session::set_layout(const Layout& layout) {
  if (layout == layout_) return;
  const bool resized = layout.size != layout_.size;
  layout_ = layout;
  navigator_.resize(layout.size);
  if (opened_ && resized) navigator_.jump(fitted(*opened_));
}

double Session::closest_fit() const { return std::log2(std::round(20 * layout_.scale)); }

Camera Session::fitted(const BigRect& cells) const {
  Camera result = camera();
  result.fit(cells, layout_.room, closest_fit());
  return result;
}

bool Session::tick(double now, const std::function<void(const Frame&)>& show) {
  bool changed = navigator_.moving();
  // The viewer may have slept for long before a motion starts, so its first tick must not count that time.
  navigator_.tick(was_moving_ ? now - now_ : kFrameSeconds);
  was_moving_ = navigator_.moving();
  now_ = now;

  // A job that was posted since the last tick began just now, however long ago that tick was.
  if (runner_.collect() || was_idle_) busy_since_ = now;
  const bool slow = !runner_.idle() && !runner_.current().label.empty() && now >= busy_since_ + kPatienceSeconds;
  changed |= std::exchange(slow_, slow) != slow;

  changed |= browser_.collect();
  if (std::optional<Frame> frame = painter_.take()) {
    if (accept(std::move(*frame))) show(*frame_);
    ask_for_frame();
    painter_.release();
    changed = true;
  }
  settings_.tick();
  changed |= parts_.tick();
  // A run that is flat out has no steps to cut short.
  const bool only_flat_out = playback_.running() && playback_.speed().flat_out() &&
                             !runner_.has(JobRunner::Kind::Cancellable) && !runner_.has(JobRunner::Kind::Required);
  changed |= recovery_.tick(now, (runner_.idle() || only_flat_out) && !drawing() && !quitting_);
  // The board pauses while the user draws, so that a stroke is one edit of one generation.
  playback_.tick(now, shown() && !drawing());
  if (!playback_.running() && runner_.idle() && rate_.stop()) changed = true;
  ask_for_frame();
  changed |= update_previews();
  was_idle_ = runner_.idle();
  return notices_.tick(now) || changed;
}

bool Session::accept(Frame frame) {
  shown_revision_ = frame.revision;
  if (!frame.problem.empty()) {
    playback_.pause();
    notices_.error(frame.problem);
    return false;
  }
  // A board that is being put aside is left empty.
  if (frame.document != frame_request_.document || tabs_.changing()) return false;
  adopt_rule(frame.rule);
  if (following_ && frame.followed && !navigator_.moving()) navigator_.jump(*frame.followed);
  populations_.record(frame.generation, frame.census.population, frame.span);
  if (playback_.running() || !runner_.idle()) rate_.record(now_, frame.generation);
  frame_ = std::move(frame);
  return true;
}

void Session::adopt_rule(const Rule& rule) {
  navigator_.set_tiling(rule.look().tiling);
  editor_.set_rule(rule);
  if (tool_ == Tool::Pick && rule.shape().states == 2) tool_ = Tool::Draw;
}

TabView Session::exchange_view(TabView view) {
  TabView last{.camera = camera(),
               .fitted = std::exchange(opened_, view.fitted),
               .following = std::exchange(following_, view.following),
               .running = playback_.running(),
               .speed = playback_.speed(),
               .tool = std::exchange(tool_, view.tool),
               .selection = editor_.selection(),
               .populations = std::exchange(populations_, std::move(view.populations))};
  adopt_rule(document().timeline->board()->rule());
  ++frame_request_.document;
  navigator_.jump(opened_ ? fitted(*opened_) : view.camera);
  cancel_drag();
  rate_.stop();
  editor_.select(view.selection.value_or(Rect{}));
  playback_.set_speed(view.speed);
  if (view.running != playback_.running()) view.running ? playback_.run() : playback_.pause();
  return last;
}

std::optional<BigPoint> Session::pointed_block() const {
  if (!pointer_ || !has_states() || camera().zoom() < 0) return std::nullopt;
  const BigPoint cell = camera().cell_at(*pointer_);
  return BigPoint{cell.x & -kBlockSide, cell.y & -kBlockSide};
}

std::optional<State> Session::pointed_state() const {
  const std::optional<BigPoint> corner = pointed_block();
  if (!corner || !frame_->pointed || frame_->pointed->corner != *corner) return std::nullopt;
  const BigPoint cell = camera().cell_at(*pointer_);
  return state_of_shade(
      frame_->pointed->shades.at(BigInt((cell.y - corner->y) * kBlockSide + cell.x - corner->x).get_ui()));
}

void Session::ask_for_frame() {
  const std::optional<BigPoint> pointed = pointed_block();
  const bool follow = following_ && !navigator_.moving();
  // While following, the painter moves the camera. Handing its moves back would ask for each frame twice.
  if (!follow || !frame_request_.follow || frame_request_.camera.size() != camera().size() ||
      frame_request_.revision != runner_.revision() || frame_request_.pointed != pointed) {
    frame_request_.camera = camera();
  }
  frame_request_.timeline = document().timeline;
  frame_request_.revision = runner_.revision();
  frame_request_.jumps = document().jumps;
  frame_request_.follow = follow ? std::optional(layout_.room) : std::nullopt;
  frame_request_.closest = closest_fit();
  frame_request_.overview_size = layout_.minimap;
  frame_request_.pointed = pointed;
  frame_request_.tiles = looks_.tiles;
  frame_request_.shading = true;

  // A step is shown only when it ends, so that an oscillator stepped by its period looks still. A slow step is also
  // shown at intervals on its way.
  std::optional<FramePainter::Seconds> refresh;
  if (!runner_.idle() && runner_.current().kind != JobRunner::Kind::Required) {
    refresh = FramePainter::Seconds(playback_.running() && playback_.speed().flat_out() ? kFrameSeconds : 0.2);
  }
  painter_.request(frame_request_, refresh);
}

bool Session::update_previews() {
  if (!frame_) return false;
  const BoardVersion board{document().timeline, runner_.revision(), frame_->generation};
  const bool counted = selection_count_.update(editor_.selection(), board, frame_->census, playback_.running());
  const bool held = editor_.floating() || (drag_ && drag_->moves_selection);
  const std::optional<PlacedFloating> cells = held ? placed_floating() : std::nullopt;
  return ghost_.update(cells, board, playback_.running(), cells ? camera().view() : View{}, now_) || counted;
}

std::optional<double> Session::next_tick() const {
  std::optional<double> next = notices_.next_expiry();
  const auto consider = [&next](std::optional<double> time) {
    if (time && (!next || *time < *next)) next = time;
  };
  consider(playback_.due(shown() && !drawing()));
  consider(recovery_.due());
  if (navigator_.moving()) consider(now_ + kFrameSeconds / 2);
  if (!slow_ && !runner_.idle() && !runner_.current().label.empty()) {
    consider(was_idle_ ? now_ : busy_since_ + kPatienceSeconds);
  }
  return next;
}

bool Session::settled() const {
  return runner_.idle() && shown() && !moving() && painter_.caught_up() && !ghost_.busy() && !selection_count_.busy();
}

std::string Session::title() const {
  if (!frame_) return "warplife";
  return window_title(document().name, document().modified, frame_->generation, frame_->census.population);
}

void Session::set_theme(const Theme& theme) {
  looks_.theme = &theme;
  ++frame_request_.repaints;
}

}  // namespace wl

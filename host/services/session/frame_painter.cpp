#include "host/services/session/frame_painter.hpp"

#include "host/services/session/job_runner.hpp"

namespace wl {
namespace {

/// An advancing board is left alone for this many times what its last frame cost.
constexpr double kRestPerCost = 7;

std::shared_ptr<const Overview> paint_overview(const Backend& board, const BigRect& subject, glm::ivec2 size,
                                               const Overview* last) {
  constexpr double kClosest = 2;
  auto overview = std::make_shared<Overview>(Overview{last != nullptr ? last->camera : Camera(size)});
  overview->camera.set_tiling(board.rule().look().tiling);
  const PixelBox room{Pixel(size) * 0.03, Pixel(size) * 0.97};
  if (last != nullptr) {
    overview->camera.follow(subject, room, kClosest);
  } else {
    overview->camera.fit(subject, room, kClosest);
  }
  overview->view = overview->camera.view();
  overview->samples.resize(static_cast<std::size_t>(overview->view.width) * overview->view.height);
  board.paint(overview->view, overview->samples);
  return overview;
}

/// Zoomed in, the target has room to spare. A margin there is on hand when the board is dragged.
View with_margin(View view, glm::ivec2 room) {
  const int across = std::min(view.width / 6, (room.x - view.width) / 2);
  const int down = std::min(view.height / 6, (room.y - view.height) / 2);
  if (view.level > 0) return view;
  return {view.x - across, view.y - down, 0, view.width + 2 * across, view.height + 2 * down};
}

/// The states of a block of cells, which unlike a block may be at any distance.
std::shared_ptr<const PaintedBlock> paint_block(const Backend& board, const BigPoint& corner) {
  auto block = std::make_shared<PaintedBlock>(PaintedBlock{corner});
  board.paint({corner.x, corner.y, 0, kBlockSide, kBlockSide}, block->shades);
  return block;
}

/// Samples that stand for those of a frame that hold life. Any that the target has not `painted` on the host are
/// painted again, so that the frame itself need never leave a GPU.
std::vector<Shade> samples_to_fit(const Backend& board, const Frame& frame, std::span<const Shade> painted) {
  const View& view = frame.view;
  std::vector<Shade> samples;
  for (const Rect& band : bands_to_fit(live_samples(frame))) {
    const auto width = static_cast<int>(band.width());
    const auto height = static_cast<int>(band.height());
    if (painted.empty()) {
      samples.resize(samples.size() + band.width() * band.height());
      board.paint({view.x + band.left, view.y + band.top, view.level, width, height},
                  std::span(samples).last(band.width() * band.height()));
      continue;
    }
    for (std::int64_t y = band.top; y < band.bottom; ++y) {
      const std::span<const Shade> row = painted.subspan(y * view.width + band.left, width);
      samples.insert(samples.end(), row.begin(), row.end());
    }
  }
  return samples;
}

}  // namespace

Rect live_samples(const Frame& frame) {
  if (!frame.census.bounds) return {};
  const BigRect& cells = *frame.census.bounds;
  const View& view = frame.view;
  const auto within = [](const BigInt& sample, int size) {
    return std::clamp(sample, BigInt(0), BigInt(size)).get_si();
  };
  return {within((cells.x >> view.level) - view.x, view.width), within((cells.y >> view.level) - view.y, view.height),
          within(((cells.x + cells.width - 1) >> view.level) - view.x + 1, view.width),
          within(((cells.y + cells.height - 1) >> view.level) - view.y + 1, view.height)};
}

BigRect subject_of(const Census& census, const Grid& grid) {
  if (census.bounds) return *census.bounds;
  return BigRect::from(Rect::centred(grid.width != 0 ? grid.width : 16, grid.height != 0 ? grid.height : 16));
}

FramePainter::FramePainter(FrameTarget& target, std::function<void()> wake)
    : target_(target), wake_(std::move(wake)), thread_([this](const std::stop_token& closing) { serve(closing); }) {}

void FramePainter::request(FrameRequest wanted, std::optional<Seconds> refresh) {
  const std::scoped_lock lock(mutex_);
  if (wanted == request_ && refresh == refresh_) return;
  asked_ = asked_ || wanted != request_;
  if (!refresh_) rested_from_ = Clock::now();
  request_ = std::move(wanted);
  refresh_ = refresh;
  changed_.notify_one();
}

std::optional<Frame> FramePainter::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(ready_, std::nullopt);
}

bool FramePainter::caught_up() const {
  const std::scoped_lock lock(mutex_);
  return !asked_ && !painting_ && !ready_;
}

void FramePainter::release() {
  const std::scoped_lock lock(mutex_);
  target_free_ = true;
  changed_.notify_one();
}

void FramePainter::set_display_cost(Seconds cost) {
  const std::scoped_lock lock(mutex_);
  display_cost_ = cost;
}

bool FramePainter::await_request(std::unique_lock<std::mutex>& lock, const std::stop_token& closing) {
  while (changed_.wait(lock, closing, [this] { return target_free_ && (asked_ || refresh_); }) &&
         !closing.stop_requested()) {
    if (asked_) return true;
    const Seconds rest = std::max(*refresh_, (paint_cost_ + display_cost_) * kRestPerCost);
    const Clock::time_point due = rested_from_ + std::chrono::duration_cast<Clock::duration>(rest);
    if (Clock::now() >= due) return true;
    changed_.wait_until(lock, closing, due, [this] { return asked_ || !refresh_; });
  }
  return false;
}

void FramePainter::serve(const std::stop_token& closing) {
  target_.open();
  std::unique_lock lock(mutex_);
  while (await_request(lock, closing)) {
    const FrameRequest wanted = request_;
    const bool asked = std::exchange(asked_, false);
    painting_ = true;
    lock.unlock();
    Clock::time_point start = Clock::now();
    std::optional<Frame> frame;
    try {
      frame = paint_frame(wanted, asked, start);
    } catch (const std::exception&) {
      frame = Frame{.revision = wanted.revision, .problem = current_failure()};
    }
    lock.lock();
    painting_ = false;
    rested_from_ = Clock::now();
    paint_cost_ = rested_from_ - start;
    if (!frame) continue;
    ready_ = std::move(frame);
    target_free_ = false;
    wake_();
  }
  lock.unlock();
  target_.close();
}

std::optional<Frame> FramePainter::paint_frame(const FrameRequest& wanted, bool asked, Clock::time_point& start) {
  const std::shared_ptr<const Backend> board = wanted.timeline->board();
  Frame frame{.revision = wanted.revision,
              .document = wanted.document,
              .jumps = wanted.jumps,
              .rule = board->rule(),
              .grid = board->grid()};
  // The window learns of a change of rule from this frame, so its camera may still have the old tiling.
  Camera camera = wanted == last_request_ ? last_.followed.value_or(wanted.camera) : wanted.camera;
  camera.set_tiling(frame.rule.look().tiling);
  const glm::ivec2 room = camera.most_samples();
  target_.prepare(room);
  std::vector<Shade> to_fit;
  {
    const auto held = board->hold();
    start = Clock::now();
    frame.generation = board->generation();
    const bool same_document = last_request_.timeline && wanted.document == last_.document;
    const bool same_cells = same_document && wanted.revision == last_.revision &&
                            frame.generation == last_.generation && frame.rule == last_.rule;
    if (same_cells && !asked) return std::nullopt;
    frame.backend = board->kind();
    frame.shares = board->shares();
    frame.census = same_cells ? last_.census : board->census();
    const BigRect subject = subject_of(frame.census, frame.grid);

    // The camera follows here, and not in the window, because a long step can carry a spaceship right off the screen.
    if (wanted.follow && frame.census.bounds) {
      camera.follow(subject, *wanted.follow, wanted.closest);
      frame.followed = camera;
    }
    frame.view = with_margin(camera.view(), room);
    frame.route = target_.paint(*board, frame.view);
    if (wanted.shading) to_fit = samples_to_fit(*board, frame, target_.painted());
    if (wanted.pointed) frame.pointed = paint_block(*board, *wanted.pointed);
    if (wanted.tiles) frame.tiles = board->tiles(narrowed_cells(frame.view));

    if (wanted.overview_size.x > 0) {
      const bool same_map = same_document && wanted.overview_size == last_request_.overview_size;
      frame.overview = same_map && same_cells ? last_.overview
                                              : paint_overview(*board, subject, wanted.overview_size,
                                                               same_map ? last_.overview.get() : nullptr);
    }
  }
  target_.finish();
  if (wanted.shading) {
    const Rect live = live_samples(frame);
    const double share = static_cast<double>(live.width() * live.height()) / frame.view.width / frame.view.height;
    frame.shading = fit_shading(to_fit, frame.view.level, frame.rule.shape().states, share);
    if (last_request_.shading && frame.document == last_.document && frame.rule == last_.rule &&
        frame.view.level == last_.view.level && wanted.camera.size() == last_request_.camera.size()) {
      frame.shading = steadied_shading(last_.shading, frame.shading);
    }
  }
  frame.span = wanted.timeline->span();
  frame.span.last = std::max(frame.span.last, frame.generation);
  last_ = frame;
  last_request_ = wanted;
  return frame;
}

}  // namespace wl

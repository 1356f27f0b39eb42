#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "host/model/backend/backend.hpp"
#include "host/services/session/camera.hpp"
#include "host/services/session/shading.hpp"
#include "host/services/timeline/timeline.hpp"

namespace wl {

/// Where the samples of frames go. All members are called on the painter's thread.
class FrameTarget {
 public:
  virtual ~FrameTarget() = default;

  /// Before the first `paint`, and after the last.
  virtual void open() {}
  virtual void close() {}

  // A frame is these three in order. The board is held only for `paint`, so any wait for the display belongs in the
  // other two.

  /// Makes room for this many samples each way.
  virtual void prepare(glm::ivec2 /*room*/) {}
  /// Returns how the samples travel, for the status line.
  virtual std::string paint(const Backend& board, const View& view) = 0;
  virtual void finish() {}

  /// What `paint` has just painted, if that is in the host's memory.
  [[nodiscard]] virtual std::span<const Shade> painted() const { return {}; }
};

/// The whole pattern, small, for the minimap.
struct Overview {
  Camera camera;
  View view;
  std::vector<Shade> samples;
};

/// The cells around the pointer. The frame's own samples may never leave the GPU.
struct PaintedBlock {
  BigPoint corner;
  std::array<Shade, std::size_t{kBlockSide} * kBlockSide> shades{};
};

/// All that the window shows of one whole generation, but for the samples, which are on the FrameTarget.
struct Frame {
  std::uint64_t revision = 0;
  std::uint64_t document = 0;
  std::uint64_t jumps = 0;
  BigInt generation;
  Census census;
  Timeline::Span span;
  Rule rule;
  Grid grid;
  BackendKind backend = BackendKind::Cpu;
  std::vector<BackendShare> shares;  ///< What has advanced a board that chooses its own back end.
  std::string route;                 ///< How the samples reached the target, for the status line.
  View view;
  Shading shading;                 ///< Fitted to the samples, if that was asked for.
  std::optional<Camera> followed;  ///< Where following the pattern has moved the camera.
  std::shared_ptr<const Overview> overview;
  std::shared_ptr<const PaintedBlock> pointed;
  std::vector<TileState> tiles;
  std::string problem;  ///< Why nothing else here is valid; empty if it is.
};

/// What to show.
struct FrameRequest {
  std::shared_ptr<const Timeline> timeline;
  std::uint64_t revision = 0;  ///< Changes whenever the board may have.
  std::uint64_t document = 0;  ///< Changes when another board is opened.
  std::uint64_t jumps = 0;     ///< Changes when the board jumps in time.
  std::uint64_t repaints = 0;  ///< Changes to ask for the same samples again.
  Camera camera;
  std::optional<PixelBox> follow;   ///< Keep the pattern in this part of the screen.
  double closest = 0;               ///< The zoom that following stops at.
  glm::ivec2 overview_size{};       ///< 0 for no overview.
  std::optional<BigPoint> pointed;  ///< The corner of a block whose states are wanted.
  bool tiles = false;
  bool shading = false;

  friend bool operator==(const FrameRequest&, const FrameRequest&) = default;
};

/// The thread that reads the board into frames, so that the window never waits for the board's lock or for a paint.
/// There is one frame at a time: the next is begun when the last has been released.
class FramePainter {
 public:
  using Seconds = std::chrono::duration<double>;

  /// `wake` is called, on the painter's thread, when a frame is ready.
  FramePainter(FrameTarget& target, std::function<void()> wake);

  /// Asks for a frame if `wanted` differs from the last. With `refresh`, the board is advancing: frames then also come
  /// unasked, no more often than that, and seldom enough to leave the board most of the machine.
  void request(FrameRequest wanted, std::optional<Seconds> refresh);
  std::optional<Frame> take();
  /// Whether the frame that was last asked for has been taken.
  [[nodiscard]] bool caught_up() const;
  /// The target may be painted again.
  void release();
  /// What it costs the machine to show a frame, beyond painting it.
  void set_display_cost(Seconds cost);

 private:
  using Clock = std::chrono::steady_clock;

  void serve(const std::stop_token& closing);
  bool await_request(std::unique_lock<std::mutex>& lock, const std::stop_token& closing);
  /// Sets `start` to when it got the board's lock, because waiting for that does not slow the board.
  std::optional<Frame> paint_frame(const FrameRequest& wanted, bool asked, Clock::time_point& start);

  FrameTarget& target_;
  std::function<void()> wake_;
  Frame last_;  // Only the painter's thread touches these two.
  FrameRequest last_request_;

  mutable std::mutex mutex_;  // Guards all below.
  std::condition_variable_any changed_;
  FrameRequest request_;
  bool asked_ = false;
  bool painting_ = false;
  bool target_free_ = true;
  std::optional<Seconds> refresh_;
  Clock::time_point rested_from_;
  Seconds paint_cost_{};
  Seconds display_cost_{};
  std::optional<Frame> ready_;
  std::jthread thread_;
};

/// The samples of a frame that lie in the box around its live cells.
Rect live_samples(const Frame& frame);

/// What fitting shows: the live cells; or with none the grid, or a place to draw.
BigRect subject_of(const Census& census, const Grid& grid);

}  // namespace wl

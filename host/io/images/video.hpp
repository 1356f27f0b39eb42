// MP4 through the ffmpeg program, which is looked for on the PATH and started without a shell.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "host/io/images/picture.hpp"

namespace wl {

class FfmpegProcess;

/// Hands frames to ffmpeg as they come.
class VideoWriter {
 public:
  /// Throws LimitError unless ffmpeg is there and runs.
  static void check_available();

  /// ffmpeg writes over the file at `path`. Players need even sides, so an odd one gains a line of background. Throws
  /// LimitError.
  VideoWriter(const std::string& path, PictureSize size, const Theme& theme, std::chrono::milliseconds delay);
  /// Ends ffmpeg if it is still at work.
  ~VideoWriter();

  /// `frame` must have the writer's size. A failure waits for `finish`, so that it does not cost a run its other files.
  void add(const Picture& frame);

  /// Waits until the file is whole. Throws RunError, with what ffmpeg has said.
  void finish();

 private:
  PictureSize size_;  // Even.
  Theme theme_;
  std::unique_ptr<FfmpegProcess> ffmpeg_;
};

}  // namespace wl

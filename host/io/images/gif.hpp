#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string_view>

#include "host/io/images/picture.hpp"

namespace wl {

/// Writes a looping GIF a frame at a time, so that a long run takes no more memory than a short one.
class GifWriter {
 public:
  /// Receives the file's bytes in order. What it throws reaches the caller of the member that was writing.
  using Sink = std::function<void(std::string_view)>;

  /// `delay` is the time that each frame is shown; GIF counts it in hundredths of a second, from 2.
  GifWriter(Sink sink, PictureSize size, const Theme& theme,
            std::chrono::milliseconds delay = std::chrono::milliseconds(50));
  ~GifWriter();

  /// `frame` must have the writer's size, and the rule of the first frame.
  void add(const Picture& frame);

  /// Ends the file, which is not whole without it. A last frame that repeats the first is left out, since the loop
  /// would show it twice.
  void finish();

 private:
  struct Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace wl

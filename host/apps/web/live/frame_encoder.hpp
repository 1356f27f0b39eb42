#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/base/rect.hpp"
#include "host/io/images/theme.hpp"
#include "host/model/backend/view.hpp"

namespace wl::live {

/// How to get from a client's last frame to the next, as docs/browser-protocol.md has it.
struct FrameChange {
  std::optional<Point> shift;
  std::string payload;  ///< Empty if shifting is all.
};

/// Keeps the samples that one client has, and encodes only those that differ.
class FrameEncoder {
 public:
  /// `shades` are what a board with this many states painted for `view`.
  FrameChange encode(const View& view, std::span<const Shade> shades, int states);

 private:
  /// Does to `tones_` what the client will do before it reads the payload.
  std::optional<Point> shift_to(const View& view);

  View view_;
  std::vector<Tone> tones_;
  std::vector<Tone> curve_;  // For the level of `view_`, and `states_`.
  int states_ = 0;
};

}  // namespace wl::live

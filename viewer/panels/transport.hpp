#pragma once

#include <optional>

#include "viewer/panels/widgets.hpp"

namespace wl {

/// The playback panel: the population graph, the scrubber under it, and the buttons for running.
class Transport {
 public:
  /// Needs a frame.
  void draw(const Ui& ui);

 private:
  void draw_timeline(const Ui& ui);

  std::optional<BigInt> held_at_;  // Where the scrubber is while it is dragged.
  bool logarithmic_ = false;
};

}  // namespace wl

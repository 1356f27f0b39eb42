// Cells as a dense array of states: a byte each, row by row from the top, as NumPy and pictures hold them.
#pragma once

#include <span>

#include "host/model/pattern/cell_source.hpp"

namespace wl {

/// Reads `states` as the cells of `rect`, packing them as they are asked for. They must outlive it: `Cells` makes a
/// copy that need not.
class StateArray final : public CellSource {
 public:
  /// There is a state for each cell of `rect`.
  StateArray(std::span<const State> states, const Rect& rect);

  [[nodiscard]] State highest_state() const { return highest_; }

  [[nodiscard]] Census census() const override;
  void read(const Rect& region, const BlockSink& sink) const override;

 private:
  std::span<const State> states_;
  Rect rect_;
  State highest_;
};

/// Fills `states`, which has one for each cell of `region`.
void read_states(const CellSource& source, const Rect& region, std::span<State> states);

}  // namespace wl

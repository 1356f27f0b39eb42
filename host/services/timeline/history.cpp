#include "host/services/timeline/history.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "host/base/numbers.hpp"

namespace wl {
namespace {

/// More would cost time to thin, and save little in replays.
constexpr std::size_t kMostStates = 512;

/// The logarithm of 1 + |b - a|, which may be too large for a double.
double log_distance(const BigInt& a, const BigInt& b) { return big_log2(abs(b - a) + 1); }

}  // namespace

const History::State* History::latest_until(const BigInt& generation) const {
  const auto after = std::partition_point(states_.begin(), states_.end(),
                                          [&](const State& state) { return state.generation <= generation; });
  return after == states_.begin() ? nullptr : &*std::prev(after);
}

const History::Edit* History::edit(std::uint64_t number) const {
  return number < edit_count() ? &edits_[number - forgotten_edits_] : nullptr;
}

void History::add(State state) {
  const BigInt present = state.generation;
  const State* const before = latest_until(present);
  std::size_t index = before == nullptr ? 0 : before - states_.data() + 1;
  if (before != nullptr && before->generation == present) forget_state(--index);
  state_bytes_ += state.bytes;
  states_.insert(states_.begin() + static_cast<std::ptrdiff_t>(index), std::move(state));
  forget_edits_before(states_.front().edits);
  thin(present);
}

void History::add(Edit edit) {
  const BigInt present = edit.generation;
  edit.bytes += sizeof(Edit);
  edit_bytes_ += edit.bytes;
  edits_.push_back(std::move(edit));
  while (edit_bytes_ > largest() && states_.size() > 1) {
    forget_state(0);
    forget_edits_before(states_.front().edits);
  }
  if (edit_bytes_ > largest() || states_.empty()) forget_everything();
  thin(present);
}

void History::forget_after(const BigInt& generation, std::uint64_t edits) {
  while (!states_.empty() && (states_.back().generation > generation || states_.back().edits > edits)) {
    forget_state(states_.size() - 1);
  }
  for (; edit_count() > edits; edits_.pop_back()) edit_bytes_ -= edits_.back().bytes;
}

void History::forget_everything() {
  states_.clear();
  state_bytes_ = 0;
  forget_edits_before(edit_count());
}

void History::forget_state(std::size_t index) {
  state_bytes_ -= states_[index].bytes;
  states_.erase(states_.begin() + static_cast<std::ptrdiff_t>(index));
}

void History::forget_edits_before(std::uint64_t number) {
  for (; forgotten_edits_ < number; ++forgotten_edits_) {
    edit_bytes_ -= edits_.front().bytes;
    edits_.pop_front();
  }
}

void History::thin(const BigInt& present) {
  // The oldest state always stays. Of the others, drop the one whose loss leaves the smallest gap for its distance
  // from the present, so that going back by n generations replays a fixed share of n.
  while (states_.size() > 1 && (memory() > budget_ || states_.size() > kMostStates)) {
    std::size_t least_missed = states_.size() - 1;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i + 1 < states_.size(); ++i) {
      const double loss = log_distance(states_[i - 1].generation, states_[i + 1].generation) -
                          log_distance(states_[i].generation, present);
      if (loss < least) {
        least = loss;
        least_missed = i;
      }
    }
    forget_state(least_missed);
  }
}

}  // namespace wl

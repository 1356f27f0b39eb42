#pragma once

#include <cstdint>
#include <string>

#include "host/base/big_int.hpp"

namespace wl {

/// A notch on the scale that `+` and `-` move along, from a step every four seconds to no limit at all. Every step is a
/// multiple of a unit, which is one generation unless the user gives another.
class Speed {
 public:
  /// The notches run from 0 to this, which is flat out.
  static const int kFastest;

  static constexpr std::int64_t kLargestUnit = 1'000'000'000'000;

  /// 60 generations a second.
  Speed();
  /// The nearest notch that there is.
  explicit Speed(int notch);

  /// The same unit, at the nearest notch that there is.
  [[nodiscard]] Speed at_notch(int notch) const;
  /// Steps of `unit` generations, as often as this speed takes its own. Throws InputError unless that is from 1 to
  /// kLargestUnit.
  [[nodiscard]] Speed with_unit(const BigInt& unit) const;

  [[nodiscard]] std::int64_t unit() const { return unit_; }
  [[nodiscard]] int notch() const { return notch_; }
  [[nodiscard]] bool flat_out() const { return notch_ == kFastest; }
  /// The generations from one frame to the next, and of one press of Tab.
  [[nodiscard]] std::int64_t step() const;
  /// The seconds from one step to the next; 0 when flat out.
  [[nodiscard]] double interval() const;
  [[nodiscard]] std::string label() const;

 private:
  int notch_;
  std::int64_t unit_ = 1;
};

}  // namespace wl

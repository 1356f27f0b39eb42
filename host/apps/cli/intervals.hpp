// How often a job does something: by a count, by the clock, or ever more seldom.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <variant>

#include "host/base/big_int.hpp"

namespace wl {

/// Never, a count such as of generations, or some time.
using Interval = std::variant<std::monostate, BigInt, std::chrono::milliseconds>;

// The next three throw InputError.

BigInt parse_positive_count(std::string_view text);
/// As in "30s", "10m" or "2h". A plain number is of seconds.
std::chrono::milliseconds parse_duration(std::string_view text);
/// `counted` is what messages say that a plain number is of.
Interval parse_interval(std::string_view text, std::string_view counted);

/// Intervals count from generation 0, so that a resumed run pauses where an uninterrupted one does.
inline BigInt next_multiple(const BigInt& generation, const BigInt& interval) {
  return (generation / interval + 1) * interval;
}

/// When a run takes its samples, besides at its first and last generation. The default is at every generation.
class Sampling {
 public:
  /// Reads the value of `--every`. Throws InputError.
  static Sampling parse(std::string_view text);

  /// The generations between samples, if that is always the same; or else null.
  [[nodiscard]] const BigInt* step() const { return std::get_if<BigInt>(&spacing_); }
  /// The time between samples, if the clock decides; or else null.
  [[nodiscard]] const std::chrono::milliseconds* time() const {
    return std::get_if<std::chrono::milliseconds>(&spacing_);
  }

  /// The first sample after `generation`. Absent if the clock decides.
  [[nodiscard]] std::optional<BigInt> next(const BigInt& generation) const;
  /// The last sample up to `generation`. If the clock decides, any generation may be one.
  [[nodiscard]] BigInt latest(const BigInt& generation) const;
  /// About how many samples there are from `start` to `end`, at the most.
  [[nodiscard]] BigInt count(const BigInt& start, const BigInt& end) const;

 private:
  /// Sample k is at the whole number nearest to base^(k / steps). The arithmetic is exact, so that all machines agree.
  struct Logarithmic {
    unsigned long base = 10;
    unsigned long steps = 10;

    [[nodiscard]] BigInt sample(unsigned long k) const;
    /// The least k whose sample is after `generation`.
    [[nodiscard]] unsigned long first_after(const BigInt& generation) const;
  };

  std::variant<BigInt, std::chrono::milliseconds, Logarithmic> spacing_ = BigInt(1);
};

}  // namespace wl

// What a pattern is: a still life, an oscillator or a spaceship, now or after some generations.
#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "host/model/backend/backend.hpp"

namespace wl {

/// How long `identify` should wait for a repeat unless the user says otherwise.
inline constexpr std::int64_t kDefaultIdentifyGenerations = 20'000;
/// Each generation that is looked at takes about 64 bytes.
inline constexpr std::int64_t kMostIdentifyGenerations = 100'000'000;

struct Identity {
  enum class Kind : std::uint8_t { Unknown, Dies, StillLife, Oscillator, Spaceship };

  Kind kind = Kind::Unknown;
  /// How many generations pass before the pattern is periodic or dead. For Unknown, how many were looked at.
  std::int64_t preperiod = 0;
  std::int64_t period = 0;  ///< 0 for Unknown and Dies.
  std::int64_t dx = 0;      ///< How far it moves in a period.
  std::int64_t dy = 0;
  std::uint64_t min_population = 0;  ///< Over a period.
  std::uint64_t max_population = 0;
  std::string apgcode;       ///< Canonical. Empty for Unknown, and where no apgcode can describe the object.
  bool interrupted = false;  ///< Unknown because of a stop.

  /// For scripts: "unknown", "dies", "still_life", "oscillator" or "spaceship".
  [[nodiscard]] std::string kind_name() const;
  /// "c/4 diagonal", "2c/5 orthogonal" or "(2,1)c/6 oblique". Empty but for a spaceship.
  [[nodiscard]] std::string speed() const;
  /// All of it in one line for people, without the apgcode.
  [[nodiscard]] std::string description() const;
};

/// Advances `board` one generation at a time until it repeats, for at most `generations` and then one more period, so
/// give it a board of its own. The answer is Unknown if `stop` is requested first.
Identity identify(Backend& board, std::int64_t generations, const std::stop_token& stop = {});

}  // namespace wl

#include "host/services/session/speed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/base/error.hpp"
#include "host/base/numbers.hpp"
#include "host/services/session/readouts.hpp"

namespace wl {
namespace {

// The slow notches take single units more and more often. The fast ones take longer and longer steps at the
// last of those rates: powers of two, which suit HashLife. The last step serves Tab when flat out.
constexpr std::array kStepsPerSecond{0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0};
constexpr std::array kStepExponents{0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 10};
constexpr int kLastSingleNotch = kStepsPerSecond.size() - 1;

}  // namespace

const int Speed::kFastest = kLastSingleNotch + kStepExponents.size() - 1;

Speed::Speed() : notch_(kLastSingleNotch) {}

Speed::Speed(int notch) : notch_(std::clamp(notch, 0, kFastest)) {}

Speed Speed::at_notch(int notch) const {
  Speed speed(notch);
  speed.unit_ = unit_;
  return speed;
}

Speed Speed::with_unit(const BigInt& unit) const {
  if (unit < 1 || unit > kLargestUnit) {
    throw InputError(fmt::format("a step is from 1 to {} generations", with_separators(kLargestUnit)));
  }
  Speed speed(std::min(notch_, kLastSingleNotch));
  speed.unit_ = unit.get_si();
  return speed;
}

std::int64_t Speed::step() const { return unit_ << kStepExponents[std::max(0, notch_ - kLastSingleNotch)]; }

double Speed::interval() const { return flat_out() ? 0 : 1 / kStepsPerSecond[std::min(notch_, kLastSingleNotch)]; }

std::string Speed::label() const {
  if (flat_out()) return "Flat out";
  constexpr int kMostDigits = 7;
  const std::string generations = count_text(step(), kMostDigits);
  if (step() > 1 && notch_ >= kLastSingleNotch) return "Step " + generations;
  if (step() > 1 && interval() > 1) return fmt::format("{} every {} s", generations, interval());
  if (step() > 1) return fmt::format("Step {}, {:.0f}/s", generations, 1 / interval());
  return interval() > 1 ? fmt::format("Every {} s", interval()) : fmt::format("{:.0f} gen/s", 1 / interval());
}

}  // namespace wl

#include "host/apps/cli/intervals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "host/apps/cli/board_options.hpp"
#include "host/base/error.hpp"
#include "host/base/numbers.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace {

constexpr int kMostLogSteps = 1000;

bool ends_in_unit(std::string_view text) { return !text.empty() && text::is_letter(text.back()); }

std::optional<std::chrono::milliseconds> duration_in(std::string_view text) {
  double amount = 0;
  const char* const end = text.data() + text.size();
  const std::string_view unit = text::trim({std::from_chars(text.data(), end, amount).ptr, end});
  for (const auto& [name, milliseconds] :
       {std::pair{"ms", 1.0}, {"", 1e3}, {"s", 1e3}, {"m", 6e4}, {"min", 6e4}, {"h", 3.6e6}, {"d", 8.64e7}}) {
    if (unit == name && amount * milliseconds >= 1 && amount * milliseconds < 1e12) {
      return std::chrono::milliseconds(static_cast<std::int64_t>(amount * milliseconds));
    }
  }
  return std::nullopt;
}

BigInt raised_to(const BigInt& base, unsigned long exponent) {
  BigInt power;
  mpz_pow_ui(power.get_mpz_t(), base.get_mpz_t(), exponent);
  return power;
}

}  // namespace

BigInt parse_positive_count(std::string_view text) {
  BigInt count = parse_count(text);
  if (count == 0) throw InputError("the number must be 1 or more");
  return count;
}

std::chrono::milliseconds parse_duration(std::string_view text) {
  if (const auto duration = duration_in(text)) return *duration;
  throw InputError(fmt::format("'{}' is not a time such as 30s, 10m, 1.5h or 2d", text));
}

Interval parse_interval(std::string_view text, std::string_view counted) {
  if (!ends_in_unit(text)) return parse_positive_count(text);
  if (const auto duration = duration_in(text)) return *duration;
  throw InputError(fmt::format("'{}' is neither a number of {} nor a time such as 30s, 10m or 2h", text, counted));
}

Sampling Sampling::parse(std::string_view text) {
  Sampling sampling;
  const std::size_t colon = text.find(':');
  if (const std::string_view name = text.substr(0, colon); name == "log" || name == "log10" || name == "log2") {
    Logarithmic spacing = name == "log2" ? Logarithmic{2, 1} : Logarithmic{10, 10};
    if (colon != std::string_view::npos) spacing.steps = parse_count_between(text.substr(colon + 1), 1, kMostLogSteps);
    sampling.spacing_ = spacing;
  } else if (!ends_in_unit(text) && !text.starts_with("log")) {
    sampling.spacing_ = parse_positive_count(text);
  } else if (const auto duration = duration_in(text)) {
    sampling.spacing_ = *duration;
  } else {
    throw InputError(
        fmt::format("'{}' is not a number of generations, a time such as 30s, or one of log, log:K and log2", text));
  }
  return sampling;
}

std::optional<BigInt> Sampling::next(const BigInt& generation) const {
  if (const auto* spacing = std::get_if<Logarithmic>(&spacing_))
    return spacing->sample(spacing->first_after(generation));
  if (step() != nullptr) return next_multiple(generation, *step());
  return std::nullopt;
}

BigInt Sampling::latest(const BigInt& generation) const {
  if (const auto* spacing = std::get_if<Logarithmic>(&spacing_)) {
    const unsigned long after = spacing->first_after(generation);
    return after == 0 ? generation : spacing->sample(after - 1);
  }
  return step() != nullptr ? BigInt(generation - generation % *step()) : generation;
}

BigInt Sampling::count(const BigInt& start, const BigInt& end) const {
  BigInt span = end - start;
  if (const auto* spacing = std::get_if<Logarithmic>(&spacing_)) {
    return std::min<BigInt>(span, spacing->first_after(end) - spacing->first_after(start));
  }
  if (step() != nullptr) span /= *step();
  return span;
}

BigInt Sampling::Logarithmic::sample(unsigned long k) const {
  BigInt twice = raised_to(base, k) << steps;
  mpz_root(twice.get_mpz_t(), twice.get_mpz_t(), steps);
  return (twice + 1) / 2;
}

unsigned long Sampling::Logarithmic::first_after(const BigInt& generation) const {
  if (generation < 1) return 0;
  // This is no more than the answer, whichever way it was rounded.
  auto k = static_cast<unsigned long>(big_log2(generation) / std::log2(static_cast<double>(base)) *
                                      static_cast<double>(steps));
  // A sample is after the generation if it is half a generation later before it is rounded.
  const BigInt bound = raised_to(2 * generation + 1, steps);
  for (BigInt power = raised_to(base, k) << steps; power < bound; power *= base) ++k;
  return k;
}

}  // namespace wl

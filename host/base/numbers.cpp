#include "host/base/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "host/base/error.hpp"
#include "host/base/rect.hpp"

namespace wl {
namespace {

std::string_view without_blanks_around(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

bool is_digit_string(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Groups must be of three digits, so that "1,5" is not taken for 15.
std::optional<BigInt> grouped_integer(std::string_view text) {
  std::string digits;
  for (;;) {
    const std::string_view group = text.substr(0, text.find_first_of(",_' "));
    if (!is_digit_string(group) || (!digits.empty() && group.size() != 3)) return std::nullopt;
    digits += group;
    if (group.size() == text.size()) return BigInt(digits, 10);
    text.remove_prefix(group.size() + 1);
  }
}

/// Exact up to the limit on counts, and otherwise some number above it, so that "9^9999999999" costs nothing.
BigInt capped_power(const BigInt& base, const BigInt& exponent) {
  if (base <= 1) return exponent == 0 ? BigInt(1) : base;
  if (exponent * (mpz_sizeinbase(base.get_mpz_t(), 2) - 1) > kMaxCountBits) return BigInt(2) << kMaxCountBits;
  BigInt result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent.get_ui());
  return result;
}

std::optional<BigInt> scientific_integer(std::string_view mantissa, std::string_view exponent_text) {
  if (exponent_text.starts_with('+')) exponent_text.remove_prefix(1);
  const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
  std::string_view fraction = mantissa.substr(std::min(point + 1, mantissa.size()));
  while (fraction.ends_with('0')) fraction.remove_suffix(1);
  const std::string digits = fmt::format("{}{}", mantissa.substr(0, point), fraction);
  const std::optional<BigInt> exponent = grouped_integer(exponent_text);
  if (!exponent || !is_digit_string(digits) || *exponent < fraction.size()) return std::nullopt;
  return BigInt(BigInt(digits, 10) * capped_power(10, *exponent - fraction.size()));
}

std::optional<BigInt> count_value(std::string_view text) {
  text = without_blanks_around(text);
  const std::size_t mark = text.find_first_of("^eE");
  if (mark == std::string_view::npos) return grouped_integer(text);
  if (text[mark] != '^') return scientific_integer(text.substr(0, mark), text.substr(mark + 1));
  const std::optional<BigInt> base = grouped_integer(text.substr(0, mark));
  const std::optional<BigInt> exponent = grouped_integer(text.substr(mark + 1));
  if (!base || !exponent) return std::nullopt;
  return capped_power(*base, *exponent);
}

}  // namespace

BigInt parse_count(std::string_view text) {
  const std::optional<BigInt> count = count_value(text);
  if (!count) {
    throw InputError(fmt::format("'{}' is not a whole number of 0 or more, such as 1000, 1,000, 1e12 or 2^100", text));
  }
  if (*count > BigInt(1) << kMaxCountBits) {
    throw LimitError(fmt::format("{:.40} is past the limit of 2^{}; use a smaller number", text, kMaxCountBits));
  }
  return *count;
}

Size parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  const std::optional<BigInt> width = count_value(text.substr(0, cross));
  const std::optional<BigInt> height = cross == std::string_view::npos ? width : count_value(text.substr(cross + 1));
  if (!width || !height) throw InputError(fmt::format("'{}' is not a size such as 1024x768", text));
  if (*width > kMaxCoordinate || *height > kMaxCoordinate) {
    throw LimitError(fmt::format("{:.60} has a side past the limit of 2^60; use a smaller size", text));
  }
  return {width->get_si(), height->get_si()};
}

double big_log2(const BigInt& value) {
  long exponent = 0;
  const double fraction = mpz_get_d_2exp(&exponent, value.get_mpz_t());
  return std::log2(fraction) + static_cast<double>(exponent);
}

std::string with_separators(const BigInt& value) {
  std::string text = value.get_str();
  const std::size_t first_digit = value < 0 ? 1 : 0;
  for (std::size_t at = text.size(); at > first_digit + 3;) {
    at -= 3;
    text.insert(at, 1, ',');
  }
  return text;
}

}  // namespace wl

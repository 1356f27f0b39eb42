#include "host/services/session/readouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "host/base/numbers.hpp"
#include "host/model/rules/look.hpp"

namespace wl {
namespace {

bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }

}  // namespace

std::string count_text(const BigInt& value, int most_digits) {
  const std::string digits = BigInt(abs(value)).get_str();
  if (std::ssize(digits) <= most_digits) return with_separators(value);
  return fmt::format("{}{}.{}e{}", value < 0 ? "-" : "", digits[0], digits.substr(1, 4), digits.size() - 1);
}

std::string brief_count_text(const BigInt& count) {
  const std::string digits = count.get_str();
  if (digits.size() <= 5) return with_separators(count);
  if (digits.size() > 15) return fmt::format("{}.{}e{}", digits[0], digits[1], digits.size() - 1);
  const std::size_t whole = (digits.size() - 1) % 3 + 1;
  return fmt::format("{}.{}{}", digits.substr(0, whole), digits.substr(whole, 4 - whole),
                     " kMGT"[(digits.size() - 1) / 3]);
}

std::string rate_text(double rate) {
  double scaled = rate;
  for (const std::string_view unit : {"", "k", "M", "G", "T"}) {
    if (scaled < 9.95) return fmt::format("{:.2g}{}", scaled, unit);
    if (scaled < 999.5) return fmt::format("{:.0f}{}", scaled, unit);
    scaled /= 1000;
  }
  const double exponent = std::floor(std::log10(rate));
  return fmt::format("{:.1f}e{:.0f}", rate / std::pow(10, exponent), exponent);
}

std::string share_text(double share) { return share >= 0.995 ? "100%" : fmt::format("{:.2g}%", share * 100); }

std::string scale_text(double zoom) {
  if (zoom < -16) return fmt::format("2^{:g}:1", std::round(-zoom * 10) / 10);
  const double ratio = std::exp2(std::abs(zoom));
  const std::string number = fmt::format("{:g}", ratio < 10 ? std::round(ratio * 10) / 10 : std::round(ratio));
  return zoom >= 0 ? "1:" + number : number + ":1";
}

std::string state_text(const Rule& rule, State state) {
  const std::vector<std::string>& names = rule.look().state_names;
  if (state >= names.size() || names[state].empty()) return std::to_string(state);
  return fmt::format("{}  {}", state, names[state]);
}

std::string shortened(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  while (most_bytes > 0 && (static_cast<unsigned char>(text[most_bytes]) & 0xC0) == 0x80) --most_bytes;
  return std::string(text.substr(0, most_bytes)) + "\u2026";
}

std::vector<std::string> comments_to_show(const std::vector<std::string>& comments) {
  constexpr std::size_t kMostLines = 2000;
  constexpr std::size_t kMostBytes = 100'000;
  std::vector<std::string> lines;
  std::size_t bytes = 0;
  for (const std::string& comment : comments) {
    if (lines.size() == kMostLines || bytes >= kMostBytes) {
      lines.push_back(
          fmt::format("Further lines that are not shown: {}", with_separators(comments.size() - lines.size())));
      break;
    }
    bytes += lines.emplace_back(shortened(comment, kMostLineBytes)).size();
  }
  return lines;
}

std::string as_sentence(std::string message) {
  const std::string_view first = std::string_view(message).substr(0, message.find(' '));
  if (!first.empty() && std::ranges::all_of(first, is_small_letter)) message[0] -= 'a' - 'A';
  return message;
}

std::string reflowed(std::string lines) {
  for (std::size_t at = 1; at + 1 < lines.size(); ++at) {
    if (lines[at] == '\n' && lines[at - 1] != '\n' && is_small_letter(lines[at + 1])) lines[at] = ' ';
  }
  return lines;
}

std::string window_title(const std::string& name, bool modified, const BigInt& generation, const BigInt& population) {
  const auto number = [](const BigInt& value) {
    constexpr int kMostDigits = 100;
    const std::string digits = value.get_str();
    return std::ssize(digits) <= kMostDigits ? digits : count_text(value);
  };
  return fmt::format("warplife - generation {} - population {} - {}{}", number(generation), number(population),
                     modified ? "*" : "", name);
}

}  // namespace wl

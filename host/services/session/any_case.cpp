#include "host/services/session/any_case.hpp"

#include <algorithm>
#include <clocale>
#include <cstring>
#include <cwctype>

#include "host/model/rules/text.hpp"

namespace wl {
namespace {

bool is_all_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 128; });
}

/// Takes the first character off `rest`, and returns its code point in upper case, where both Greek sigmas are one.
std::wint_t take_in_upper_case(std::string_view& rest) {
  static auto* const kUnicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const std::string_view character = text::first_character(rest);
  rest.remove_prefix(character.size());
  std::wint_t code = static_cast<unsigned char>(character[0]);
  if (character.size() > 1) code &= 0x7FU >> character.size();
  for (const char byte : character.substr(1)) code = (code << 6) | (byte & 0x3F);
  return kUnicode != nullptr ? towupper_l(code, kUnicode) : std::towupper(code);
}

bool starts_in_any_case(std::string_view rest, std::string_view word) {
  while (!word.empty()) {
    if (rest.empty() || take_in_upper_case(rest) != take_in_upper_case(word)) return false;
  }
  return true;
}

}  // namespace

std::size_t find_in_any_case(const std::string& text, const std::string& word) {
  // Each key searches the comments of a whole collection, so the usual cases are not decoded.
  if (is_all_ascii(word)) {
    const char* const found = strcasestr(text.c_str(), word.c_str());
    return found != nullptr ? static_cast<std::size_t>(found - text.c_str()) : std::string::npos;
  }
  if (is_all_ascii(text)) return std::string::npos;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(text::first_character(rest).size())) {
    if (starts_in_any_case(rest, word)) return text.size() - rest.size();
  }
  return std::string::npos;
}

}  // namespace wl

// Finding what a user has typed, in upper or lower case.
#pragma once

#include <string>

namespace wl {

/// The first byte of `word` in `text`, or `npos`. Both are UTF-8. The letters of any alphabet match in either case, or
/// only A to Z on a system that has no C.UTF-8 locale.
std::size_t find_in_any_case(const std::string& text, const std::string& word);

inline bool mentions_in_any_case(const std::string& text, const std::string& word) {
  return find_in_any_case(text, word) != std::string::npos;
}

}  // namespace wl

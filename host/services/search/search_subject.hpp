#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/pattern/soup_id.hpp"
#include "host/model/rules/rule.hpp"

namespace wl {

/// The most that a search's first number may be, and the most soups that it runs.
inline constexpr std::uint64_t kMostSoups = 1'000'000'000'000'000'000;
inline constexpr std::size_t kLongestRoot = 1000;  ///< Bytes.

/// Which soups a search runs. With their count, this decides all that it finds.
struct SearchSubject {
  Rule rule;
  SoupSeries series;
  std::uint64_t first = 0;
};

/// As `open_rule`. Throws InputError unless its soups can be searched.
Rule open_search_rule(const std::string& text, const std::vector<std::string>& rule_folders);

/// A new root, of the form that apgsearch makes.
std::string random_root();

/// Throws InputError unless `root` can start a soup's id, and has kLongestRoot at most.
void check_root(std::string_view root);

/// A shell command that opens a soup in the viewer.
std::string view_soup_command(const SearchSubject& subject, std::uint64_t number);

}  // namespace wl

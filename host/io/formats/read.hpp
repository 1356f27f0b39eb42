// Reading patterns. The format is recognised by content, never by a file's name.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "host/base/numbers.hpp"
#include "host/io/formats/warn.hpp"
#include "host/io/rules/rule_search.hpp"
#include "host/model/pattern/pattern.hpp"

namespace wl {

struct ReadOptions {
  /// Replaces the file's rule, which then need not be one that warplife runs. The file's grid stays.
  std::optional<Rule> rule;
  /// Replaces the file's grid, before the pattern is placed on it and clipped to it.
  std::optional<Grid> grid;
  /// Bytes that the cells may take. 0: most of what the process may use.
  std::uint64_t max_memory = 0;
  Warn warn;
  /// How the file's rule is found. The reader adds the rules that the file holds, and its folder.
  RuleSearch rule_search;
  /// What the user calls the replacing rule, with no grid suffix. If `rule` is absent, it is found as the file's own
  /// would be, so it may be one that the file holds. A History or Super name keeps the file's boundary cells.
  std::string rule_name;
  /// Gives an array that has no bounded grid one for its size. If it is empty, such an array lies on the infinite
  /// plane.
  std::function<Grid(const Size&)> array_grid;
};

/// Opens what a user gave as PATTERN: a file, "-" for standard input, a built-in pattern's name or an apgcode.
/// A file of that name comes first. "a.zip/b.rle" is a file in an archive. Throws InputError and LimitError.
Pattern open_pattern(const std::string& argument, const ReadOptions& options = {});

/// Reads what a file could hold, such as the clipboard's text. Messages call it `source`.
Pattern read_pattern(std::string_view bytes, const ReadOptions& options = {}, const std::string& source = "text");

}  // namespace wl

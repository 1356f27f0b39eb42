// Finding the `.rule` file that a rule's name stands for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/model/rules/rule_string.hpp"

namespace wl {

/// Where rule files are looked for, in this order. After these come the folders of WARPLIFE_RULES, the user's Golly
/// folder, an installed Golly's, and the built-in rules.
struct RuleSearch {
  /// A rule file that came with a pattern: after its cells, or in its archive.
  struct Embedded {
    std::string name;  ///< Without ".rule".
    RuleFile file;
  };

  std::vector<Embedded> embedded;
  std::vector<std::string> folders;  ///< Those of `--rule-dir`, and then the pattern's own.
  bool marks = false;                ///< As in RuleOptions.
  bool files = true;                 ///< False for text from a browser: no folder is searched, and no name is a path.
};

/// Where an installed Golly may keep its Rules and its Patterns, whether they exist or not.
std::vector<std::string> installed_golly_folders();

/// All the folders that are searched, in order, whether they exist or not.
std::vector<std::string> searched_rule_folders(const RuleSearch& search);

/// A rule as a pattern file names it, with no grid suffix. No name reaches outside the folders. Throws InputError,
/// which for a missing rule lists the places searched, and LimitError.
Rule find_rule(std::string_view name, const RuleSearch& search);

/// A rule and any grid suffix as a user types them. The rule may also be the path of a rule file.
RuleAndGrid open_rule(std::string_view text, const RuleSearch& search);

/// Whether its name is enough for other people: it is a notation, a built-in rule or one that came with Golly.
/// Without `files` no folder is searched, so Golly's do not count.
bool is_common_rule(const Rule& rule, bool files = true);

}  // namespace wl

#include "host/io/rules/rule_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "host/base/error.hpp"
#include "host/io/input/unicode.hpp"
#include "host/model/rules/rule_file.hpp"
#include "host/model/rules/rule_text.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace {

using RulePath = std::filesystem::path;

/// The last two are Golly 2's, and hold one section each.
constexpr std::array<std::string_view, 3> kRuleEndings{".rule", ".table", ".tree"};

/// The folders of a list such as PATH, or of `otherwise` if the variable is unset or empty.
std::vector<RulePath> folders_in_variable(const char* variable, std::string_view otherwise = {}) {
  const char* const value = std::getenv(variable);
  std::vector<RulePath> folders;
  for (std::string_view rest = value != nullptr && *value != 0 ? value : otherwise; !rest.empty();
       text::take(rest, ":")) {
    const std::string_view folder = text::take_while(rest, [](char c) { return c != ':'; });
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

std::vector<RulePath> installed_rule_folders() {
  std::vector<RulePath> folders;
  for (const std::string& golly : installed_golly_folders()) folders.push_back(RulePath(golly) / "Rules");
  return folders;
}

std::vector<RulePath> rule_folders(const RuleSearch& search) {
  std::vector<RulePath> folders;
  if (!search.files) return folders;
  const auto add = [&](const RulePath& folder) {
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  };
  for (const std::string& folder : search.folders) add(folder.empty() ? "." : folder);
  std::ranges::for_each(folders_in_variable("WARPLIFE_RULES"), add);
  if (const char* const home = std::getenv("HOME"); home != nullptr && *home != 0) add(RulePath(home) / ".golly/Rules");
  std::ranges::for_each(installed_rule_folders(), add);
  return folders;
}

/// As UTF-8 with LF for line ends and no trailing blanks, so that a rule is the same however its file was saved.
RuleFile decoded_rule_file(input::Bytes bytes, std::string source) {
  bytes = input::narrowed_text(std::move(bytes));
  std::string_view rest = bytes->peek(kMaxRuleFileBytes + 1);
  if (rest.size() > kMaxRuleFileBytes) {
    throw LimitError(fmt::format("{} is larger than a rule file can be, {} MiB", source, kMaxRuleFileBytes >> 20));
  }
  text::take(rest, "\xEF\xBB\xBF");
  RuleFile file{.source = std::move(source)};
  file.text.reserve(rest.size() + 1);
  while (!rest.empty()) {
    std::string line = input::printable_line(text::take_while(rest, [](char c) { return c != '\n' && c != '\r'; }));
    // Text that was copied from a web page has no-break spaces for blanks.
    for (std::size_t at = 0; (at = line.find("\u00A0", at)) != std::string::npos;) line.replace(at, 2, " ");
    file.text.append(text::trim_right(line)).push_back('\n');
    text::take(rest, "\r");
    text::take(rest, "\n");
  }
  return file;
}

/// `open` gives its bytes.
template <class Open>
RuleFile read_rule_file(const std::string& source, const Open& open) {
  const std::string shown = input::printable_line(source);
  try {
    return decoded_rule_file(open(), shown);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("{}: {}", shown, cause.what()));
  }
}

RuleFile rule_file_at(const RulePath& path) {
  return read_rule_file(path.string(), [&] { return input::file_bytes(std::filesystem::absolute(path).string()); });
}

class RuleFinder {
 public:
  explicit RuleFinder(const RuleSearch& search) : search_(search), folders_(rule_folders(search)) {}

  [[nodiscard]] RuleOptions options() {
    return {search_.marks, [this](std::string_view stem) { return find(stem); }};
  }

  Rule rule(std::string_view name) {
    try {
      return Rule::parse(name, options());
    } catch (const InputError& cause) {
      // A slash or a comma shows that a notation was meant.
      if (found_transitions_ || name.empty() || name.find_first_of("/,") != std::string_view::npos) throw;
      if (const std::optional<std::string> stem = stem_in_other_case(name)) return Rule::parse(*stem, options());
      if (!search_.files) throw;
      throw InputError(fmt::format(
          "{}. No table or tree for it is in {}; put {} in one of these, or name its folder with --rule-dir",
          cause.what(), places(), text::quote(rule_file_stem(name) + ".rule")));
    }
  }

 private:
  /// The first file with a table or a tree. An earlier one with neither only gives its colours and names.
  std::optional<RuleFile> find(std::string_view stem) {
    std::optional<RuleFile> found;
    const auto settles = [&](RuleFile file) {
      const bool complete = has_transitions(file.text);
      if (found) file.text += look_sections(found->text);
      found = std::move(file);
      found_transitions_ = found_transitions_ || complete;
      return complete;
    };
    for (const auto& [name, file] : search_.embedded) {
      const auto open = [&text = file.text] { return input::memory_bytes(text); };
      if (rule_file_stem(name) == stem && settles(read_rule_file(file.source, open))) return found;
    }
    if (stem.find_first_of(std::string_view("/\0", 2)) != std::string_view::npos) return found;
    for (const std::string_view ending : kRuleEndings) {
      for (const RulePath& folder : folders_) {
        const RulePath path = folder / std::string(stem).append(ending);
        std::error_code absent;
        if (std::filesystem::is_regular_file(path, absent) && settles(rule_file_at(path))) return found;
      }
    }
    return found;
  }

  /// Patterns that were made where file names ignore case may spell a rule's name in any.
  [[nodiscard]] std::optional<std::string> stem_in_other_case(std::string_view name) const {
    const auto differs_in_case = [&](std::string_view stem) {
      return stem != name && std::ranges::equal(stem, name, {}, text::lower, text::lower);
    };
    for (const RuleSearch::Embedded& embedded : search_.embedded) {
      if (differs_in_case(embedded.name)) return embedded.name;
    }
    for (const RulePath& folder : folders_) {
      std::vector<std::string> stems;
      std::error_code error;
      for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
           entry.increment(error)) {
        const RulePath& path = entry->path();
        if (path.extension() == ".rule" && differs_in_case(path.stem().string())) stems.push_back(path.stem().string());
      }
      if (!stems.empty()) return std::ranges::min(stems);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string places() const {
    std::string list = search_.embedded.empty() ? "" : "the rules that came with the pattern, ";
    for (const RulePath& folder : folders_) list += input::printable_line(folder.string()) + ", ";
    return list + "or the built-in rules";
  }

  const RuleSearch& search_;
  std::vector<RulePath> folders_;
  bool found_transitions_ = false;
};

bool has_rule_ending(std::string_view path) {
  return std::ranges::any_of(kRuleEndings,
                             [&](std::string_view ending) { return text::ends_with_any_case(path, ending); });
}

bool is_rule_path(std::string_view text) {
  std::error_code absent;
  const bool spelt_as_path = text.starts_with('/') || text.starts_with("./") || text.starts_with("../");
  return has_rule_ending(text) ||
         (spelt_as_path && std::filesystem::exists(text, absent) && !std::filesystem::is_directory(text, absent));
}

Rule rule_at_path(const RulePath& path, RuleSearch search) {
  std::error_code absent;
  if (!path.has_parent_path() && !std::filesystem::exists(path, absent)) return find_rule(path.stem().string(), search);
  const RuleFile file = rule_file_at(path);
  // Golly goes by the file's name. One such as "Foo (1).rule" cannot be a rule's.
  std::string name = path.stem().string();
  if (!has_rule_ending(path.string()) || name.find_first_of(" :") != std::string::npos) {
    name = declared_rule_name(file.text).value_or(name);
  }
  search.folders.insert(search.folders.begin(), path.parent_path().string());
  RuleFinder finder(search);
  return Rule::from_file(name, with_shared_look(rule_file_stem(name), file, finder.options()));
}

}  // namespace

std::vector<std::string> installed_golly_folders() {
  std::vector<std::string> folders;
  for (const RulePath& data : folders_in_variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share")) {
    folders.push_back((data / "golly").string());
  }
  return folders;
}

std::vector<std::string> searched_rule_folders(const RuleSearch& search) {
  const std::vector<RulePath> folders = rule_folders(search);
  return {folders.begin(), folders.end()};
}

Rule find_rule(std::string_view name, const RuleSearch& search) { return RuleFinder(search).rule(text::trim(name)); }

bool is_common_rule(const Rule& rule, bool files) {
  if (rule.family() != RuleFamily::RuleFile) return true;
  // Colours from another file may follow the rule's own text.
  const auto holds_it = [&](const RuleFile& file) {
    return has_transitions(file.text) && rule.file_text().starts_with(file.text);
  };
  if (const auto builtin = builtin_rule_file(rule.name()); builtin && holds_it(*builtin)) return true;
  return files && std::ranges::any_of(installed_rule_folders(), [&](const RulePath& folder) {
           try {
             return holds_it(rule_file_at(folder / (rule_file_stem(rule.name()) + ".rule")));
           } catch (const Error&) {
             return false;
           }
         });
}

RuleAndGrid open_rule(std::string_view text, const RuleSearch& search) {
  text = text::trim(text);
  // A path may have colons of its own.
  for (const std::string_view path : {text, text.substr(0, text.rfind(':'))}) {
    if (search.files && is_rule_path(path)) {
      return {rule_at_path(path, search), parse_grid_suffix(text.substr(path.size()))};
    }
  }
  RuleAndGrid both{find_rule(text.substr(0, text.find(':')), search), parse_grid_suffix(text)};
  if (both.grid) both.grid = fitted_grid(both.rule, *both.grid);
  return both;
}

}  // namespace wl

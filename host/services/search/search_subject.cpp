#include "host/services/search/search_subject.hpp"

#include <fmt/core.h>

#include <random>

#include "host/base/error.hpp"
#include "host/io/rules/rule_search.hpp"
#include "host/services/census/objects.hpp"

namespace wl {
namespace {

/// An option and its value, as a shell must be given them.
std::string shell_option(std::string_view name, const std::string& value) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-/.";
  const std::string start = fmt::format(" {}{}", name, value.starts_with('-') ? '=' : ' ');
  if (value.find_first_not_of(kPlain) == std::string::npos) return start + value;
  std::string quoted = start + '\'';
  for (const char c : value) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

}  // namespace

Rule open_search_rule(const std::string& text, const std::vector<std::string>& rule_folders) {
  const auto [rule, grid] = open_rule(text, {.folders = rule_folders});
  if (grid && grid->bounded()) {
    throw InputError(
        fmt::format("soups are searched on the infinite plane; leave '{}' out of the rule", grid->suffix()));
  }
  check_census_rule(rule);
  return rule;
}

std::string random_root() {
  constexpr std::string_view kCharacters = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
  constexpr int kLength = 12;
  std::random_device random;
  std::uniform_int_distribution<std::size_t> pick(0, kCharacters.size() - 1);
  std::string root = "k_";
  for (int i = 0; i < kLength; ++i) root += kCharacters[pick(random)];
  return root;
}

void check_root(std::string_view root) {
  if (root.size() > kLongestRoot) {
    throw InputError(fmt::format("a root may have {} bytes, and this one has {}", kLongestRoot, root.size()));
  }
  check_soup_id(root);
}

std::string view_soup_command(const SearchSubject& subject, std::uint64_t number) {
  std::string command = "warplife view" + shell_option("--soup-id", subject.series.id(number));
  if (subject.series.symmetry.name != "C1") command += shell_option("--symmetry", subject.series.symmetry.name);
  if (subject.rule != Rule()) command += shell_option("--rule", subject.rule.name());
  return command;
}

}  // namespace wl

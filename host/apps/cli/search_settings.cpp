#include "host/apps/cli/search_settings.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "host/apps/cli/board_options.hpp"
#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace {

SearchOutput parse_search_output(const std::string& path) {
  using enum SearchOutput::Format;
  for (const auto& [ending, format] : {std::pair{".json", Json}, {".csv", Csv}, {".html", Html}, {".txt", Haul}}) {
    if (text::ends_with_any_case(path, ending)) return {path, format};
  }
  throw InputError(fmt::format("'{}' must end in .json, .csv, .html, or .txt for apgsearch's haul", path));
}

void check_same_search(const SearchSubject& asked, const SearchSubject& saved, const std::string& checkpoint) {
  const auto compare = [&](std::string_view what, const std::string& given, const std::string& own) {
    if (given == own) return;
    throw InputError(fmt::format("{} is of another search, whose {} is {} and not {}; choose another --checkpoint",
                                 checkpoint, what, own, given));
  };
  compare("rule", asked.rule.name(), saved.rule.name());
  if (asked.rule != saved.rule) compare("rule", "this file", "another file named " + saved.rule.name());
  compare("symmetry", asked.series.symmetry.name, saved.series.symmetry.name);
  compare("root", asked.series.root, saved.series.root);
  compare("first soup", std::to_string(asked.first), std::to_string(saved.first));
}

}  // namespace

std::vector<std::string> SearchSettings::written_paths() const {
  std::vector<std::string> paths{by_soup, checkpoint};
  std::erase(paths, "");
  for (const SearchOutput& output : outputs) paths.push_back(output.path);
  return paths;
}

bool SearchSettings::takes_standard_output() const { return named_descriptor(by_soup) == STDOUT_FILENO; }

SearchSubject SearchSettings::subject(const SearchSubject* saved) const {
  SearchSubject asked = saved != nullptr ? *saved : SearchSubject{.series = {random_root(), parse_symmetry("C1")}};
  if (!rule.empty()) asked.rule = open_search_rule(rule, rule_folders);
  if (symmetry) asked.series.symmetry = *symmetry;
  if (!root.empty()) asked.series.root = root;
  if (first) asked.first = *first;
  if (saved != nullptr) check_same_search(asked, *saved, checkpoint);
  const auto is_haul = [](const SearchOutput& output) { return output.format == SearchOutput::Format::Haul; };
  if (asked.first != 0 && std::ranges::any_of(outputs, is_haul)) {
    throw InputError(fmt::format("a haul's soups start at 0, and these at {}; use another format", asked.first));
  }
  return asked;
}

std::vector<Option> search_options(SearchSettings& settings) {
  using Text = const std::string&;
  std::vector<Option> options{
      {"--soups", "N", "How many soups, with those of the checkpoint (default: until Ctrl+C)",
       [&](Text text) { settings.soups = parse_count_between(text, 1, kMostSoups); }},
      time_limit_option(settings.end_time),
      {"--root", "TEXT", "What the soups' ids start with (default: a new random one)",
       [&](Text text) {
         check_root(text);
         store_text(settings.root)(text);
       }},
      {"--first", "N", "The number of the first soup (default 0)",
       [&](Text text) { settings.first = parse_count_between(text, 0, kMostSoups); }},
      {"--symmetry", "S", "Of the soups, such as C1, D4_+1 or 8x32 (default C1)",
       [&](Text text) { settings.symmetry = parse_symmetry(text); }},
      {"--rule", "RULE", "A rule or a .rule file of two states and range 1, without B0 (default B3/S23)",
       store_text(settings.rule)},
      {"--rule-dir", "DIR", "Look for NAME.rule in this folder too; may be repeated",
       [&](Text text) { store_text(settings.rule_folders.emplace_back())(text); }},
      {"--allow-explosive", "", "Go on even if the first soups explode",
       [&](Text) { settings.allow_explosive = true; }},
      {"-o,--output", "FILE", "Save the census as .json, .csv, .html, or .txt for apgsearch's haul; may be repeated",
       [&](Text text) { settings.outputs.push_back(parse_search_output(text)); }},
      {"--by-soup", "FILE", "Write each soup's objects, in order; - is standard output", store_text(settings.by_soup)},
      {"--checkpoint", "FILE", "Save the search here as it goes; if the file exists, resume from it",
       store_text(settings.checkpoint)},
      {"--checkpoint-every", "N", "Save it every N soups, or every 30s, 10m, 2h (default 1m)",
       [&](Text text) { settings.checkpoint_every = parse_interval(text, "soups"); }}};
  add_backend_options(options, settings.backend);
  std::erase_if(options, [](const Option& option) { return option.names == "--max-memory"; });
  Option& backend = *std::ranges::find(options, "--backend", &Option::names);
  backend.value = "auto|cuda|cpu";
  backend.help = "What runs the soups (default auto)";
  options.push_back(quiet_option(settings.quiet));
  return options;
}

void check_search_settings(const SearchSettings& settings, const Console& console) {
  refuse_if(settings.checkpoint.empty() && !std::holds_alternative<std::monostate>(settings.checkpoint_every),
            "--checkpoint-every needs --checkpoint FILE");
  refuse_if(text::ends_with_any_case(settings.by_soup, ".gz") || text::ends_with_any_case(settings.checkpoint, ".gz"),
            "--by-soup and --checkpoint do not write gzip: leave out .gz");
  refuse_if(console.json && settings.takes_standard_output(),
            "--json needs standard output to itself: give --by-soup a file");
  check_paths_differ(settings.written_paths());
}

}  // namespace wl

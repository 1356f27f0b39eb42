// `census`: the objects that a pattern leaves.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "host/apps/cli/board_options.hpp"
#include "host/apps/cli/commands.hpp"
#include "host/apps/cli/interrupt.hpp"
#include "host/apps/cli/progress.hpp"
#include "host/base/error.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/census/board_census.hpp"
#include "host/services/census/objects.hpp"

namespace wl {
namespace {

constexpr int kDefaultCensusGenerations = 1'000'000;

struct CensusSettings {
  BoardRequest board;
  BackendOptions backend;
  std::optional<BigInt> generations;
  bool now = false;
};

struct CensusReport {
  FinalCensus result;
  bool now = false;
  std::string rule;
  double seconds = 0;

  [[nodiscard]] const BigInt& generation() const {
    return result.settled_at ? *result.settled_at : result.census.generation;
  }

  [[nodiscard]] const char* outcome_name() const {
    constexpr std::array kNames{"settled", "growing", "exploded", "unsettled", "interrupted"};
    return now && result.outcome == FinalCensus::Outcome::Unsettled ? "now"
                                                                    : kNames[static_cast<std::size_t>(result.outcome)];
  }
};

Json census_report_json(const CensusReport& report) {
  const BoardCensus& census = report.result.census;
  Json counts = Json::object();
  Json names = Json::object();
  for (const CensusEntry& entry : census.entries) {
    counts.add(entry.apgcode, entry.count);
    if (!entry.name.empty()) names.add(entry.apgcode, entry.name);
  }
  const UnidentifiedClusters& rest = census.unidentified;
  return Json::object({{"outcome", report.outcome_name()},
                       {"generation", report.generation()},
                       {"or_before", report.result.or_before},
                       {"rule", report.rule},
                       {"objects", census.object_count()},
                       {"census", counts},
                       {"names", names},
                       {"unidentified", Json::object({{"clusters", rest.count}, {"population", rest.population}})},
                       {"seconds", report.seconds}});
}

std::string census_verdict(const CensusReport& report) {
  const std::string generation = with_separators(report.generation());
  const std::string cells = with_separators(report.result.census.population);
  switch (report.result.outcome) {
    case FinalCensus::Outcome::Settled:
      return fmt::format("settled at generation {}{}", generation, report.result.or_before ? " or before" : "");
    case FinalCensus::Outcome::Growing:
      return fmt::format("keeps growing; this is what it had made by generation {}", generation);
    case FinalCensus::Outcome::Exploded:
      return fmt::format("spreads as chaos, and was given up at generation {} with {} cells", generation, cells);
    case FinalCensus::Outcome::Unsettled:
      return report.now ? fmt::format("as it is at generation {}", generation)
                        : fmt::format("not settled by generation {}; this is what it held then", generation);
    case FinalCensus::Outcome::Interrupted:
      break;
  }
  return fmt::format("interrupted at generation {}", generation);
}

std::string census_report_text(const CensusReport& report) {
  const BoardCensus& census = report.result.census;
  Facts facts{{"pattern", census_verdict(report)}, {"rule", report.rule}};
  if (report.result.outcome == FinalCensus::Outcome::Exploded ||
      report.result.outcome == FinalCensus::Outcome::Interrupted) {
    return format_facts(facts);
  }
  facts.emplace_back("objects", with_separators(census.object_count()));
  if (const UnidentifiedClusters& rest = census.unidentified; rest.count != 0) {
    facts.emplace_back("unidentified", fmt::format("{} cells in {} cluster{}", with_separators(rest.population),
                                                   with_separators(rest.count), rest.count == 1 ? "" : "s"));
  }
  std::string text = format_facts(facts);
  if (census.entries.empty()) return text;

  // Codes come last, since some are very long.
  const std::size_t count_width = std::max<std::size_t>(5, with_separators(census.entries.front().count).size());
  std::size_t name_width = 4;
  for (const CensusEntry& entry : census.entries) name_width = std::max(name_width, entry.name.size());
  const auto add_row = [&](const std::string& count, const std::string& name, const std::string& apgcode) {
    text += fmt::format("{:>{}}  {:<{}}  {}\n", count, count_width, name, name_width, apgcode);
  };
  text += '\n';
  add_row("count", "name", "apgcode");
  for (const CensusEntry& entry : census.entries) add_row(with_separators(entry.count), entry.name, entry.apgcode);
  return text;
}

FinalCensus take_census(Backend& board, const CensusSettings& settings, const std::stop_token& stop) {
  const CensusOptions options{[&](const Pattern& pattern) { return open_board(pattern, settings.backend); }, stop};
  if (!settings.now) return final_census(board, settings.generations.value_or(kDefaultCensusGenerations), options);
  try {
    return {.census = census_now(board, options)};
  } catch (const Interrupted&) {
    return {.outcome = FinalCensus::Outcome::Interrupted, .census = {board.generation()}};
  }
}

int carry_out_census(const CensusSettings& settings, const Console& console) {
  if (!settings.board.has_cells()) {
    throw InputError("nothing to count: give a file, a name from 'warplife patterns', an apgcode, or a soup");
  }
  if (settings.now && settings.generations) throw InputError("--now does not run the pattern, so it takes no -g");
  const BoardPlan plan = plan_board(settings.board, settings.backend.max_memory);
  check_census_rule(plan.pattern.rule);
  for (const std::string& warning : plan.warnings) console.warn(warning);
  const std::unique_ptr<Backend> board = open_planned_board(plan, settings.backend);
  const InterruptWatch interrupts;
  const auto start = std::chrono::steady_clock::now();
  CensusReport report{.now = settings.now, .rule = rule_string(board->rule(), board->grid())};
  {
    const ProgressBar bar(console, *board);
    report.result = take_census(*board, settings, interrupts.token());
  }
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  console.result(census_report_json(report), census_report_text(report));
  if (report.result.outcome == FinalCensus::Outcome::Interrupted) return InterruptWatch::exit_status();
  if (report.result.outcome == FinalCensus::Outcome::Unsettled && !settings.now && !console.json) {
    console.aside("-g N waits longer.\n");
  }
  return 0;
}

}  // namespace

Command census_command() {
  const auto settings = std::make_shared<CensusSettings>();
  std::vector<Option> options{{"-g,--generations", "N",
                               fmt::format("How long to wait for the pattern to settle (default {})",
                                           with_separators(kDefaultCensusGenerations)),
                               [settings](const std::string& text) { settings->generations = parse_count(text); }},
                              {"--now", "", "Count the pattern as it is, without waiting for it to settle",
                               [settings](const std::string& /*text*/) { settings->now = true; }}};
  add_board_options(options, settings->board);
  add_backend_options(options, settings->backend);
  return {.name = "census",
          .summary = "Run a pattern until it settles, and list the objects that it leaves",
          .examples = {"acorn", "--soup 2048x2048 --grid torus --json", "ash.rle --now"},
          .options = options,
          .run = [settings](const Console& console) { return carry_out_census(*settings, console); }};
}

}  // namespace wl

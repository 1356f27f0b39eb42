// `identify`: what a pattern is.
#include <fmt/format.h>

#include "host/apps/cli/board_options.hpp"
#include "host/apps/cli/commands.hpp"
#include "host/apps/cli/interrupt.hpp"
#include "host/apps/cli/progress.hpp"
#include "host/base/error.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/analysis/identify.hpp"

namespace wl {
namespace {

struct IdentifySettings {
  BoardRequest board;
  BackendOptions backend;
  std::int64_t generations = kDefaultIdentifyGenerations;
};

Json identity_json(const Identity& identity, const std::string& rule) {
  const auto if_periodic = [&](const Json& value) { return identity.period != 0 ? value : Json(); };
  const auto unless_empty = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json object = Json::object({{"kind", identity.kind_name()},
                              {"period", if_periodic(identity.period)},
                              {"dx", if_periodic(identity.dx)},
                              {"dy", if_periodic(identity.dy)},
                              {"speed", unless_empty(identity.speed())},
                              {"apgcode", unless_empty(identity.apgcode)},
                              {"preperiod", identity.preperiod},
                              {"min_population", if_periodic(identity.min_population)},
                              {"max_population", if_periodic(identity.max_population)},
                              {"rule", rule}});
  if (identity.interrupted) object.add("outcome", "interrupted");
  return object;
}

std::string identity_text(const Identity& identity, const std::string& rule) {
  Facts facts{{"pattern", identity.description()}};
  if (identity.kind == Identity::Kind::Spaceship) {
    facts.emplace_back("displacement", fmt::format("({}, {})", identity.dx, identity.dy));
  }
  if (identity.period > 1) {
    const std::string most = " to " + with_separators(identity.max_population);
    facts.emplace_back("population", with_separators(identity.min_population) +
                                         (identity.max_population != identity.min_population ? most : ""));
  }
  if (identity.period != 0 && !identity.apgcode.empty()) facts.emplace_back("apgcode", identity.apgcode);
  facts.emplace_back("rule", rule);
  return format_facts(facts);
}

int carry_out_identify(const IdentifySettings& settings, const Console& console) {
  if (!settings.board.has_cells()) {
    throw InputError("nothing to identify: give a file, a name from 'warplife patterns', an apgcode, or --soup WxH");
  }
  const BoardPlan plan = plan_board(settings.board, settings.backend.max_memory);
  for (const std::string& warning : plan.warnings) console.warn(warning);
  const std::unique_ptr<Backend> board = open_planned_board(plan, settings.backend);
  const InterruptWatch interrupts;
  const Identity identity = [&] {
    const ProgressBar bar(console, *board);
    return identify(*board, settings.generations, interrupts.token());
  }();
  const std::string rule = rule_string(board->rule(), board->grid());
  console.result(identity_json(identity, rule), identity_text(identity, rule));
  if (identity.kind != Identity::Kind::Unknown) return 0;
  if (identity.interrupted) {
    console.warn(fmt::format("interrupted at generation {}", with_separators(board->generation())));
    return InterruptWatch::exit_status();
  }
  if (!console.json) console.aside("-g N waits longer. If gliders fly off, try 'warplife run --until-stable'.\n");
  return 0;
}

}  // namespace

Command identify_command() {
  const auto settings = std::make_shared<IdentifySettings>();
  std::vector<Option> options{{"-g,--generations", "N",
                               fmt::format("How long to wait for a repeat (default {})", kDefaultIdentifyGenerations),
                               [settings](const std::string& text) {
                                 settings->generations = parse_count_between(text, 0, kMostIdentifyGenerations);
                               }}};
  add_board_options(options, settings->board);
  add_backend_options(options, settings->backend);
  return {.name = "identify",
          .summary = "Say whether a pattern is a still life, an oscillator or a spaceship, and give its apgcode",
          .examples = {"glider", "xp2_7 --json", "mystery.rle -g 1e6"},
          .options = options,
          .run = [settings](const Console& console) { return carry_out_identify(*settings, console); }};
}

}  // namespace wl

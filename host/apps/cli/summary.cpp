#include "host/apps/cli/summary.hpp"

#include <fmt/format.h>

#include <utility>

#include "host/apps/cli/console.hpp"
#include "host/apps/cli/progress.hpp"
#include "host/base/numbers.hpp"
#include "host/engines/table.hpp"
#include "host/model/rules/look.hpp"
#include "host/model/rules/rule_string.hpp"

namespace wl {
namespace {

Json json_box(const std::optional<BigRect>& box) {
  if (!box) return nullptr;
  return Json::object({{"x", box->x}, {"y", box->y}, {"width", box->width}, {"height", box->height}});
}

std::string text_box(const std::optional<BigRect>& box) {
  if (!box) return "none";
  return fmt::format("{} x {} at ({}, {})", with_separators(box->width), with_separators(box->height), box->x.get_str(),
                     box->y.get_str());
}

Json json_settling(const std::optional<Settling>& settling) {
  if (!settling) return nullptr;
  Json object = Json::object(
      {{"generation", settling->generation}, {"period", settling->period}, {"escaping", settling->escaping}});
  if (settling->or_before) object.add("or_before", true);
  return object;
}

std::string text_settling(const std::optional<Settling>& settling) {
  if (!settling) return "not yet";
  std::string text = fmt::format("at generation {}{}, with period {}", with_separators(settling->generation),
                                 settling->or_before ? " or before" : "", with_separators(settling->period));
  if (settling->escaping != 0) text += fmt::format("; {} cells fly off", with_separators(settling->escaping));
  return text;
}

Json json_shares(const std::vector<BackendShare>& shares) {
  std::vector<Json> objects;
  objects.reserve(shares.size());
  for (const BackendShare& share : shares) {
    objects.push_back(Json::object(
        {{"backend", engine_info(share.kind).name}, {"generations", share.generations}, {"seconds", share.seconds}}));
  }
  return Json::array(objects);
}

std::string text_backends(const BoardSummary& board, const std::vector<BackendShare>& shares) {
  if (shares.size() < 2) return board.backend;
  std::string text;
  for (const BackendShare& share : shares) {
    text += fmt::format("{}{} for {}", text.empty() ? "" : ", ", engine_info(share.kind).name,
                        format_duration(share.seconds));
  }
  return text;
}

Json json_states(const StateCounts& counts) {
  Json object = Json::object();
  for (const auto& [state, count] : counts) object.add(std::to_string(state), count);
  return object;
}

/// As many states on a line as fit.
void add_state_facts(const BoardSummary& board, Facts& facts) {
  constexpr std::size_t kLongestLine = 64;
  bool first = true;
  for (const auto& [state, count] : *board.states) {
    const bool named = state < board.state_names.size() && !board.state_names[state].empty();
    const std::string entry =
        fmt::format("{}{}: {}", state, named ? " (" + board.state_names[state] + ")" : "", with_separators(count));
    if (first || facts.back().second.size() + entry.size() > kLongestLine) {
      facts.emplace_back(std::exchange(first, false) ? "states" : "", entry);
    } else {
      facts.back().second += "; " + entry;
    }
  }
}

const char* outcome_word(Outcome outcome) {
  if (outcome == Outcome::Finished) return "finished";
  if (outcome == Outcome::OutOfTime) return "time_limit";
  return outcome == Outcome::Interrupted ? "interrupted" : "limit";
}

}  // namespace

BoardSummary summarise_board(const Backend& board, bool with_digest) {
  BoardSummary summary{board.generation(), board.census(), rule_string(board.rule(), board.grid()),
                       engine_info(board.kind()).name, with_digest ? board.digest() : 0};
  if (board.shape().states > 2) {
    summary.states = board.state_counts();
    summary.state_names = board.rule().look().state_names;
  }
  return summary;
}

Json json_summary(const BoardRequest& request, const BoardSummary& board, const RunRecord& record) {
  const Census& census = board.census;
  Json summary = Json::object({{"generation", board.generation},
                               {"population", census.population},
                               {"bounding_box", json_box(census.bounds)},
                               {"rule", board.rule},
                               {"backend", board.backend},
                               {"digest", fmt::format("{:016x}", board.digest)},
                               {"seconds", record.seconds},
                               {"updates", BigInt(record.updates)},
                               {"outcome", outcome_word(record.outcome)}});
  if (board.states) summary.add("states", json_states(*board.states));
  if (const std::optional<Size>& soup = request.soup) {
    summary.add(
        "soup",
        Json::object(
            {{"width", soup->width}, {"height", soup->height}, {"density", request.density}, {"seed", request.seed}}));
  }
  if (!request.soup_id.empty()) {
    summary.add("soup", Json::object({{"id", request.soup_id}, {"symmetry", requested_symmetry(request).name}}));
  }
  if (!record.shares.empty()) summary.add("ran", json_shares(record.shares));
  if (record.watched) summary.add("stable", json_settling(record.settling));
  return summary;
}

std::string text_summary(const BoardSummary& board, const RunRecord& record) {
  constexpr double kShortestForRate = 0.05;
  const Census& census = board.census;
  std::string time = format_duration(record.seconds);
  // HashLife counts no updates, so a rate would mislead if HashLife did part of the run.
  if (record.updates > 0 && record.shares.size() < 2 && record.seconds >= kShortestForRate) {
    time += fmt::format(" ({} cell updates a second)", format_amount(record.updates / record.seconds));
  }
  Facts facts{{"generation", with_separators(board.generation)}, {"population", with_separators(census.population)}};
  if (board.states) add_state_facts(board, facts);
  facts.insert(facts.end(), {{"bounding box", text_box(census.bounds)},
                             {"rule", board.rule},
                             {"back end", text_backends(board, record.shares)},
                             {"time", time}});
  if (record.watched) facts.emplace_back("settled", text_settling(record.settling));
  return format_facts(facts);
}

}  // namespace wl

#include "host/apps/cli/search_summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/apps/cli/progress.hpp"
#include "host/base/numbers.hpp"
#include "host/services/census/objects.hpp"

namespace wl {
namespace {

/// The text shows so many of the commonest objects, and so many of the rarest.
constexpr std::size_t kSummaryRowsAtEachEnd = 12;

const char* search_outcome_name(SearchOutcome outcome) {
  if (outcome == SearchOutcome::Finished) return "finished";
  if (outcome == SearchOutcome::OutOfTime) return "time_limit";
  return outcome == SearchOutcome::Interrupted ? "interrupted" : "failed";
}

Json soup_numbers_json(const Sightings& sightings) {
  return Json::array({sightings.soups.begin(), sightings.soups.end()});
}

Json longest_soups_json(const SearchReport& report) {
  std::vector<Json> soups;
  soups.reserve(report.state.findings.longest.size());
  for (const LongLivedSoup& soup : report.state.findings.longest) {
    soups.push_back(Json::object({{"soup", soup.number},
                                  {"lifespan", report.exact_lifespans.at(soups.size())},
                                  {"sampled_lifespan", soup.lifespan}}));
  }
  return Json::array(soups);
}

Json lifespan_bins_json(const Findings& findings) {
  std::vector<Json> bins;
  for (const LifespanBin& bin : lifespan_bins(findings)) {
    bins.push_back(Json::object({{"from", bin.from}, {"below", bin.below}, {"soups", bin.soups}}));
  }
  return Json::array(bins);
}

/// As in "12: soups 7, 80, 95 and more".
std::string counted_soups_text(const Sightings& sightings) {
  constexpr std::size_t kShown = 5;
  std::string text = with_separators(sightings.count) + (sightings.count == 1 ? ": soup" : ": soups");
  for (std::size_t i = 0; i < std::min(kShown, sightings.soups.size()); ++i) {
    text += fmt::format("{} {}", i == 0 ? "" : ",", sightings.soups[i]);
  }
  return sightings.count > kShown ? text + " and more" : text;
}

std::string search_pace_text(const SearchWork& work) {
  return fmt::format("{} soups a second, for {} on {}{}", format_amount(static_cast<double>(work.soups) / work.seconds),
                     format_duration(work.seconds), work.gpus == 0 ? "" : counted_noun(work.gpus, "GPU") + " and ",
                     counted_noun(work.threads, "thread"));
}

std::string search_census_table(const SearchState& state) {
  const std::vector<const CensusRow*> rows = rows_by_count(state.findings.objects);
  if (rows.empty()) return "";
  const auto objects = static_cast<double>(state.findings.object_count());
  const std::size_t count_width = std::max<std::size_t>(with_separators(rows.front()->second.count).size(), 5);
  const std::size_t soup_width = std::max<std::size_t>(std::to_string(state.next()).size(), 10);
  const auto line = [&](const std::string& count, const std::string& share, const std::string& soup,
                        const std::string& object) {
    return fmt::format("{:>{}}  {:>6}  {:>{}}  {}\n", count, count_width, share, soup, soup_width, object);
  };
  std::string text = '\n' + line("count", "share", "first soup", "object");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i == kSummaryRowsAtEachEnd && rows.size() > 2 * kSummaryRowsAtEachEnd + 1) {
      const std::string hidden = with_separators(rows.size() - 2 * kSummaryRowsAtEachEnd);
      text += line("...", "", "", fmt::format("{} more kinds; -o and --json give all", hidden));
      i = rows.size() - kSummaryRowsAtEachEnd;
    }
    const auto& [code, sightings] = *rows[i];
    const double percent = 100 * static_cast<double>(sightings.count) / objects;
    const std::string_view name = common_name(state.subject.rule, code);
    text += line(with_separators(sightings.count), percent < 0.05 ? "" : fmt::format("{:.1f}%", percent),
                 std::to_string(sightings.soups.front()), name.empty() ? code : fmt::format("{} ({})", code, name));
  }
  return text;
}

}  // namespace

Json search_json(const SearchReport& report, const SearchEnd& end) {
  const auto& [subject, findings, seconds] = report.state;
  Json census = Json::object();
  Json samples = Json::object();
  for (const CensusRow* row : rows_by_count(findings.objects)) {
    census.add(row->first, row->second.count);
    samples.add(row->first, soup_numbers_json(row->second));
  }
  Json remarks = Json::object();
  for (const auto& [code, sightings] : findings.remarks) {
    remarks.add(code, Json::object({{"count", sightings.count}, {"samples", soup_numbers_json(sightings)}}));
  }
  const SearchWork& work = end.work;
  return Json::object({{"root", subject.series.root},
                       {"rule", subject.rule.name()},
                       {"symmetry", subject.series.symmetry.name},
                       {"first", subject.first},
                       {"soups", findings.soups},
                       {"objects", findings.object_count()},
                       {"census", census},
                       {"samples", samples},
                       {"unlisted_objects", findings.unlisted_objects},
                       {"unsettled", soup_numbers_json(findings.unsettled)},
                       {"unsettled_soups", findings.unsettled.count},
                       {"exploded_soups", findings.exploded.count},
                       {"growing_soups", findings.growing.count},
                       {"longest_lived", longest_soups_json(report)},
                       {"lifespans", lifespan_bins_json(findings)},
                       {"remarks", remarks},
                       {"seconds", seconds},
                       {"outcome", search_outcome_name(end.outcome)},
                       {"backend", work.gpus == 0 ? "cpu" : "cuda"},
                       {"this_run", Json::object({{"soups", work.soups},
                                                  {"seconds", work.seconds},
                                                  {"threads", work.threads},
                                                  {"gpus", work.gpus},
                                                  {"left_gpu", work.left_gpu},
                                                  {"followed", work.followed}})}});
}

std::string search_text(const SearchReport& report, const SearchEnd& end) {
  const auto& [subject, findings, seconds] = report.state;
  Facts facts{{"rule", subject.rule.name()}, {"symmetry", subject.series.symmetry.name}, {"root", subject.series.root}};
  facts.emplace_back("soups", with_separators(findings.soups) +
                                  (subject.first == 0 ? "" : fmt::format(", from number {}", subject.first)));
  if (end.work.soups != 0) facts.emplace_back("speed", search_pace_text(end.work));
  facts.emplace_back("objects", fmt::format("{} of {}", with_separators(findings.object_count()),
                                            counted_noun(findings.objects.size(), "kind")));
  if (findings.growing.count != 0) facts.emplace_back("growing", counted_soups_text(findings.growing));
  if (findings.unsettled.count != 0) facts.emplace_back("unsettled", counted_soups_text(findings.unsettled));
  if (findings.exploded.count != 0) facts.emplace_back("exploded", counted_soups_text(findings.exploded));
  if (!findings.longest.empty()) {
    facts.emplace_back("longest life", fmt::format("{}: {}", counted_noun(report.exact_lifespans.at(0), "generation"),
                                                   view_soup_command(subject, findings.longest.front().number)));
  }
  return format_facts(facts) + search_census_table(report.state);
}

}  // namespace wl

#include "host/apps/cli/search_progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/apps/cli/progress.hpp"
#include "host/base/numbers.hpp"
#include "host/services/census/objects.hpp"
#include "host/services/search/search_report.hpp"

namespace wl {
namespace {

constexpr std::chrono::milliseconds kSearchRedraw(200);
constexpr std::chrono::seconds kFindsInterval(1);
constexpr std::size_t kSearchRateSamples = 50;

// A kind is rare if this many soups went before its first.
constexpr std::uint64_t kSoupsBeforeRare = 2'000;
constexpr std::uint64_t kSoupsBeforeOrdinaryIsRare = 100'000;
constexpr std::size_t kFindsAtOnce = 3;

}  // namespace

SearchProgress::SearchProgress(const SearchState& state, std::optional<std::uint64_t> target, bool terminal,
                               Clock::time_point now)
    : state_(state),
      target_(target),
      terminal_(terminal),
      next_status_(now + (terminal ? kSearchRedraw : kFirstLogLine)),
      next_finds_(now),
      counts_{{now, state.findings.soups}} {}

void SearchProgress::note_new_kind(const FirstSighting& first) {
  const Find find{first, first.code.starts_with("xs") || first.code.starts_with("xp2_")};
  if (first.soup - state_.subject.first < (find.ordinary ? kSoupsBeforeOrdinaryIsRare : kSoupsBeforeRare)) return;
  const auto better = [](const Find& a, const Find& b) {
    return a.ordinary != b.ordinary ? b.ordinary : a.first.code.size() > b.first.code.size();
  };
  finds_.insert(std::ranges::upper_bound(finds_, find, better), find);
  if (finds_.size() > kFindsAtOnce) finds_.pop_back();
}

std::string SearchProgress::update(Clock::time_point now, int columns) {
  if (now < next_status_) return "";
  next_status_ = now + (terminal_ ? kSearchRedraw : kLogInterval);
  // Only moments at which the count moved, so that a slow soup does not make the rate swing.
  if (state_.findings.soups != counts_.back().second) counts_.emplace_back(now, state_.findings.soups);
  if (counts_.size() > kSearchRateSamples) counts_.pop_front();
  std::string finds;
  if (now >= next_finds_ && !finds_.empty()) {
    next_finds_ = now + kFindsInterval;
    finds = take_finds();
  }
  if (!terminal_) return finds + status_line() + '\n';
  drawn_ = true;
  return fmt::format("\r{}{}{}\x1b[K", finds.empty() ? "" : "\x1b[K", finds,
                     status_line().substr(0, std::max(columns, 0)));
}

std::string SearchProgress::erase() { return std::exchange(drawn_, false) ? "\r\x1b[K" : ""; }

std::string SearchProgress::status_line() const {
  const Findings& findings = state_.findings;
  std::string text = counted_noun(findings.soups, "soup");
  if (target_) {
    const double share = static_cast<double>(findings.soups) / static_cast<double>(*target_);
    text = fmt::format("{:3}%  {}", static_cast<int>(share * 100), text);
  }
  if (counts_.size() > 1) {
    const std::chrono::duration<double> span = counts_.back().first - counts_.front().first;
    const double rate = static_cast<double>(counts_.back().second - counts_.front().second) / span.count();
    text += fmt::format(", {} a second", format_amount(rate));
    if (target_) {
      text += fmt::format(", {} left",
                          format_duration(std::max(1.0, static_cast<double>(*target_ - findings.soups) / rate)));
    }
  }
  text += ", " + counted_noun(findings.objects.size(), "kind");
  if (findings.unsettled.count != 0) text += fmt::format(", {} unsettled", with_separators(findings.unsettled.count));
  return text;
}

std::string SearchProgress::take_finds() {
  std::string text;
  for (const Find& find : std::exchange(finds_, {})) {
    const std::string_view name = common_name(state_.subject.rule, find.first.code);
    text += fmt::format("rare: {}{} in soup {}\n", find.first.code, name.empty() ? "" : fmt::format(" ({})", name),
                        state_.subject.series.id(find.first.soup));
  }
  return text;
}

}  // namespace wl

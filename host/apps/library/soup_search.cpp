// The soup search.
#include <fmt/format.h>

#include "host/apps/library/progress.hpp"
#include "host/apps/library/translate.hpp"
#include "host/base/workers.hpp"
#include "host/services/census/objects.hpp"
#include "host/services/search/search.hpp"

namespace warplife {
namespace {

class PacedSearchObserver final : public wl::SearchObserver {
 public:
  explicit PacedSearchObserver(const Control& control) : pacer_(control) {}

  void note_progress(const wl::SearchState& state) override { pacer_.report(state.findings.soups); }

 private:
  ProgressPacer pacer_;
};

wl::SearchSubject subject_of_search(const Search& request) {
  if (request.soups < 1 || std::max(request.soups, request.first) > wl::kMostSoups) {
    throw wl::InputError("a search runs from 1 to 10^18 soups, and the first is numbered from 0 to 10^18");
  }
  if (!request.root.empty()) wl::check_root(request.root);
  return {wl::open_search_rule(request.rule, {request.rule_folders.begin(), request.rule_folders.end()}),
          {request.root.empty() ? wl::random_root() : request.root, wl::parse_symmetry(request.symmetry)},
          request.first};
}

SearchResult public_search_result(const wl::SearchState& state) {
  const auto& [subject, findings, seconds] = state;
  SearchResult result{.root = subject.series.root,
                      .rule = subject.rule.name(),
                      .symmetry = std::string(subject.series.symmetry.name),
                      .first = subject.first,
                      .soups = findings.soups,
                      .seconds = seconds,
                      .unlisted_objects = findings.unlisted_objects,
                      .unsettled = {findings.unsettled.count, findings.unsettled.soups}};
  for (const auto& [code, seen] : findings.objects) {
    result.census[code] = {seen.count, seen.soups};
    if (const std::string_view name = wl::common_name(subject.rule, code); !name.empty()) result.names[code] = name;
  }
  return result;
}

}  // namespace

SearchResult search(const Search& request, const Control& control) {
  return with_public_errors([&] {
    wl::SearchState state{subject_of_search(request)};
    const wl::BackendOptions backend =
        backend_options({.backend = request.backend, .threads = request.threads, .device = request.device});
    const wl::SearchOptions options{.soups = request.soups,
                                    .threads = wl::Workers(backend.threads).threads(),
                                    .allow_explosive = request.allow_explosive};
    PacedSearchObserver observer(control);
    wl::SearchPeers alone;
    const wl::SearchEnd end =
        wl::run_search(state, options, wl::search_engines(backend, request.soups), observer, alone, control.stop);
    if (end.failure) std::rethrow_exception(end.failure);
    if (end.outcome == wl::SearchOutcome::Explosive) {
      throw wl::LimitError(
          fmt::format("{} is explosive: at least {} of the first {} soups spread over the plane without end; to search "
                      "it anyway, slowly, set allow_explosive",
                      state.subject.rule.name(), wl::kTrialExplosions, wl::kTrialSoups));
    }
    if (control.progress) control.progress(state.findings.soups);
    return public_search_result(state);
  });
}

}  // namespace warplife

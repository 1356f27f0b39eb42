// `search --serve`'s census.
#include <algorithm>

#include "host/apps/web/live/audience.hpp"
#include "host/apps/web/live/live.hpp"
#include "host/base/time_source.hpp"
#include "host/io/formats/write.hpp"
#include "host/services/census/objects.hpp"

namespace wl::live {
namespace {

constexpr std::size_t kCommonRows = 100;
constexpr std::size_t kRareRows = 50;
constexpr Clock::duration kCensusInterval = std::chrono::milliseconds(500);
/// A census of very many kinds is shown less often.
constexpr Pace kSearchPace{.share = 0.02};

/// The body of an RLE of the object. Empty if it is large, or its code holds no cells.
std::string object_rle(const std::string& code) {
  constexpr std::size_t kLongestCode = 400;
  const std::optional<Cells> cells = code.size() <= kLongestCode ? object_cells(code) : std::nullopt;
  if (!cells) return {};
  std::string text = pattern_text({.cells = borrow_cells(*cells)});
  text.erase(0, text.find('\n', text.find("x = ")));
  std::erase(text, '\n');
  return text;
}

class ServedSearch final : public LiveSearch {
 public:
  explicit ServedSearch(std::optional<std::uint64_t> target) : target_(target) {}

  std::unique_ptr<LiveClient> connect(bool /*may_edit*/, LiveClient::Send send) override {
    return audience_.connect(false, std::move(send));
  }

  void show(const SearchState& state) override {
    if (audience_.empty()) return;
    const Clock::time_point start = Clock::now();
    if (start < std::max(shown_at_ + kCensusInterval, budget_.due(kSearchPace, false))) return;
    const Clock::duration used = real_time().thread_time();
    publish(state, true);
    shown_at_ = start;
    budget_.spend(kSearchPace, false, start, real_time().thread_time() - used);
  }

  void finish(const SearchState& state) override {
    publish(state, false);
    audience_.flush();
  }

 private:
  void publish(const SearchState& state, bool running) {
    SearchFacts facts{.state = state, .target = target_, .running = running};
    if (running && state.seconds > last_seconds_) {
      facts.rate = static_cast<double>(state.findings.soups - last_soups_) / (state.seconds - last_seconds_);
    }
    last_soups_ = state.findings.soups;
    last_seconds_ = state.seconds;

    std::map<std::string, std::string> old_rles = std::exchange(rles_, {});
    const auto describe = [&](const CensusRow* row) {
      const std::string& code = row->first;
      const auto known = old_rles.find(code);
      const std::string& rle = rles_[code] = known != old_rles.end() ? std::move(known->second) : object_rle(code);
      return SearchRow{row, common_name(state.subject.rule, code), rle};
    };
    const std::vector<const CensusRow*> rows = rows_by_count(state.findings.objects);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i < kCommonRows) {
        facts.common.push_back(describe(rows[i]));
      } else if (i + kRareRows >= rows.size()) {
        facts.rare.push_back(describe(rows[i]));
      }
    }
    audience_.set_field("search", search_json(facts));
  }

  const std::optional<std::uint64_t> target_;
  Audience audience_{Audience::Mode::Search};

  // Only the search's thread touches the rest.
  Clock::time_point shown_at_;
  TimeBudget budget_;
  std::uint64_t last_soups_ = 0;
  double last_seconds_ = 0;
  std::map<std::string, std::string> rles_;  // Of the rows last shown, by code.
};

}  // namespace
}  // namespace wl::live

std::unique_ptr<wl::LiveSearch> wl::make_live_search(std::optional<std::uint64_t> target) {
  return std::make_unique<live::ServedSearch>(target);
}

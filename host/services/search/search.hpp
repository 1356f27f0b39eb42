// A soup search, on all the threads of one process or of several.
//
// The leader deals out ranges of soups, which finish in any order. It counts a range only once all earlier soups are
// counted. So at every moment the findings are those of the first so many soups, and they can be saved as they are.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "host/services/search/findings.hpp"
#include "host/services/search/search_engines.hpp"

namespace wl {

// A rule counts as explosive when this many of the search's first soups explode.
inline constexpr std::uint64_t kTrialSoups = 8;
inline constexpr std::uint64_t kTrialExplosions = 4;

/// Those of the first kTrialSoups that exploded, or that spread in order as `zz_EXPLOSIVE` or `zz_QUADRATIC`. Rising.
std::vector<std::uint64_t> trial_explosions(const SearchState& state);

struct SearchOptions {
  std::uint64_t soups = kMostSoups;  ///< In all, with those of earlier runs.
  int threads = 1;                   ///< Of this process.
  bool by_soup = false;              ///< Whether to call `SearchObserver::list_soups`. The same in all processes.
  bool allow_explosive = false;
  std::size_t most_kinds = kKindsKept;
};

/// Told of the search by the leader, on the thread that called `run_search`. What it throws ends the search.
class SearchObserver {
 public:
  virtual ~SearchObserver() = default;

  /// The next lines of the census soup by soup. Their soups are counted only if this returns.
  virtual void list_soups(std::string_view /*lines*/) {}
  virtual void note_new_kind(const FirstSighting& /*first*/) {}
  /// At least ten times a second, whether or not the state has changed.
  virtual void note_progress(const SearchState& /*state*/) {}
};

/// The processes that share a search. This one is a process on its own. All make the same calls in the same order.
class SearchPeers {
 public:
  using Receiver = std::function<void(int rank, const std::string& bytes)>;

  virtual ~SearchPeers() = default;

  [[nodiscard]] virtual int size() const { return 1; }
  /// The leader's is 0.
  [[nodiscard]] virtual int rank() const { return 0; }
  /// Gives the leader the `bytes` of each.
  virtual void gather(const std::string& bytes, const Receiver& receive) { receive(0, bytes); }
  /// The leader's `bytes`.
  virtual std::string broadcast(const std::string& bytes) { return bytes; }
};

/// How one run went. Unlike the findings, this depends on the machine.
struct SearchWork {
  std::uint64_t soups = 0;
  std::uint64_t left_gpu = 0;  ///< Soups that a GPU passed to the CPU.
  std::uint64_t followed = 0;  ///< Soups that needed a follower.
  double seconds = 0;
  int threads = 0;  ///< In all processes, like `gpus`.
  int gpus = 0;
};

/// `run_search` calls every stop Interrupted. OutOfTime is for a caller that knows better.
enum class SearchOutcome : std::uint8_t { Finished, Interrupted, Explosive, Failed, OutOfTime };

struct SearchEnd {
  SearchOutcome outcome = SearchOutcome::Finished;  ///< The same in all processes.
  std::exception_ptr failure;                       ///< In a process that failed.
  SearchWork work;                                  ///< The leader's is whole.
};

/// Continues the search of `state`, which is whole whatever the outcome. All of `peers` call this with the same
/// subject; only the leader's findings are read and changed. A stop in any of them stops all. Throws if there can be no
/// engine.
SearchEnd run_search(SearchState& state, const SearchOptions& options, const SearchEngines& engines,
                     SearchObserver& observer, SearchPeers& peers, const std::stop_token& stop);

/// Those of the first `most` of `state.findings.longest`. Each soup is run again, by a follower. Throws Interrupted.
std::vector<std::uint64_t> exact_lifespans(const SearchState& state, std::size_t most, const SearchEngines& engines,
                                           int threads, const std::stop_token& stop);

}  // namespace wl

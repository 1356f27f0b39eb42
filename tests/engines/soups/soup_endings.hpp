// How soups end on an engine, in a form that tests can compare and print.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "host/engines/soups/soup_engine.hpp"
#include "host/services/census/objects.hpp"

namespace wl {

class CodeNamer final : public ObjectNamer {
 public:
  explicit CodeNamer(const Rule& rule) : rule_(rule) {}

  std::optional<std::vector<ObjectId>> objects_of(const Cells& cluster) override {
    ++calls;
    const std::optional<std::vector<std::string>> codes = split_cluster(rule_, cluster);
    if (!codes) return std::nullopt;
    std::vector<ObjectId> objects;
    for (const std::string& code : *codes) {
      objects.push_back(std::ranges::find(codes_, code) - codes_.begin());
      if (objects.back() == codes_.size()) codes_.push_back(code);
    }
    return objects;
  }

  [[nodiscard]] ObjectCounts counts(std::span<const ObjectTally> tallies) const {
    ObjectCounts counts;
    for (const ObjectTally& tally : tallies) EXPECT_TRUE(counts.emplace(codes_[tally.object], tally.count).second);
    return counts;
  }

  int calls = 0;

 private:
  Rule rule_;
  std::vector<std::string> codes_;
};

struct Ending {
  std::uint64_t lifespan = 0;
  ObjectCounts objects;

  friend bool operator==(const Ending&, const Ending&) = default;
  friend void PrintTo(const Ending& ending, std::ostream* out) {
    *out << ending.lifespan << ' ' << testing::PrintToString(ending.objects);
  }
};

/// By the soup's number.
using Endings = std::map<std::uint64_t, Ending>;

inline std::vector<std::uint64_t> first_numbers(std::size_t count) {
  std::vector<std::uint64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Those of the soups that are finished.
inline Endings endings_on(SoupEngine& engine, std::span<const std::uint64_t> numbers, const CodeNamer& namer) {
  SoupResults results;
  engine.run(numbers, results, {});
  EXPECT_EQ(results.finished.size() + results.unfinished.size(), numbers.size());
  Endings endings;
  std::span<const ObjectTally> tallies = results.tallies;
  for (const SoupResults::Finished& soup : results.finished) {
    endings[soup.number] = {soup.lifespan, namer.counts(tallies.first(soup.kinds))};
    tallies = tallies.subspan(soup.kinds);
  }
  EXPECT_TRUE(tallies.empty());
  return endings;
}

}  // namespace wl

#include "host/services/census/survey.hpp"

#include <array>
#include <map>
#include <numeric>
#include <unordered_map>

#include "host/model/pattern/stoppable_cells.hpp"
#include "host/services/analysis/collisions.hpp"
#include "host/services/census/clusters.hpp"

namespace wl {
namespace {

bool runs_as_on_plane(const Rect& reach, const Grid& grid) {
  if (grid.topology != Topology::Torus) return reach.clipped(grid.bounds()) == reach;
  const auto fits = [](std::int64_t length, std::int64_t side) { return side == 0 || length + 2 <= side; };
  return fits(reach.width(), grid.width) && fits(reach.height(), grid.height);
}

}  // namespace

ObjectCounts ClusterSurvey::counts() const {
  std::unordered_map<const PeriodicCluster*, std::uint64_t> by_kind;
  for (const PlacedCluster& cluster : periodic) ++by_kind[cluster.kind];
  ObjectCounts result;
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): sums do not depend on the order.
  for (const auto& [kind, count] : by_kind) {
    for (const ClusterObject& object : kind->objects) result[object.apgcode] += count;
  }
  return result;
}

std::int64_t ClusterSurvey::other_population() const {
  std::int64_t sum = 0;
  for (const std::vector<RowBits>& cluster : others) sum += population_of_rows(cluster);
  return sum;
}

ClusterSurvey survey_clusters(const CellSource& live, const CellSource& envelope, const SurveyOptions& options,
                              ClusterCache& cache, const std::stop_token& stop) {
  ClusterSurvey survey;
  for_each_cluster(live, envelope, options.grid, [&](std::span<const RowBits> rows) {
    throw_if_stopped(stop);
    const std::optional<PlacedCluster> cluster = cache.find(rows, options.window, options.effort, stop);
    if (cluster && runs_as_on_plane(cluster->reach(), options.grid)) {
      survey.periodic.push_back(*cluster);
      return true;
    }
    survey.others.emplace_back(rows.begin(), rows.end());
    return !options.until_other;
  });
  return survey;
}

// Clusters did not touch during the window. Those that stand still showed all their phases in it, so they never will.
// The same holds for those of one velocity, if they came back together. Only different velocities need geometry.
Prospect prospect_of(std::span<const PlacedCluster> clusters, std::int64_t window) {
  struct Convoy {
    Motion motion;
    std::vector<Rect> boxes;
  };
  std::map<std::array<std::int64_t, 3>, Convoy> by_velocity;
  for (const PlacedCluster& cluster : clusters) {
    const auto [period, dx, dy] = cluster.kind->motion;
    const std::int64_t common = std::gcd(std::gcd(dx, dy), period);
    Convoy& convoy = by_velocity[{dx / common, dy / common, period / common}];
    convoy.boxes.push_back(cluster.reach());
    if (!cluster.kind->motion.moves()) continue;
    const std::int64_t together = std::lcm(convoy.motion.period, period);
    if (together > window) return Prospect::WindowTooShort;
    convoy.motion = {together, dx * (together / period), dy * (together / period)};
  }
  for (auto a = by_velocity.begin(); a != by_velocity.end(); ++a) {
    for (auto b = by_velocity.begin(); b != a; ++b) {
      if (may_collide(a->second.boxes, a->second.motion, b->second.boxes, b->second.motion, 1))
        return Prospect::MayMeet;
    }
  }
  return Prospect::NeverMeet;
}

}  // namespace wl

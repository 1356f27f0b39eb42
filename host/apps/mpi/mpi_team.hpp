#pragma once

#include <functional>
#include <map>
#include <optional>

#include "host/apps/cli/command.hpp"
#include "host/apps/cli/team.hpp"
#include "host/engines/cluster/partition.hpp"
#include "host/engines/cluster/ranks.hpp"

namespace wl {

class RankBoard;

/// The ranks of warplife-mpi.
class MpiTeam final : public Team {
 public:
  explicit MpiTeam(Ranks& ranks) : ranks_(ranks) {}

  /// `command` as the ranks run it: an error on any ends all, they share standard input, and pictures take `--board`.
  /// The team must outlive the result.
  Command adopt(Command command);

  [[nodiscard]] int size() const override { return ranks_.size(); }
  [[nodiscard]] int rank() const override { return ranks_.rank(); }
  [[nodiscard]] bool leads() const override { return ranks_.leads(); }
  bool any(bool vote) override { return ranks_.any(vote); }
  void together(const std::function<void()>& work) override { ranks_.together(work); }
  void lead(const std::function<void()>& work) override { ranks_.lead(work); }
  void gather(const std::string& bytes, const std::function<void(int, const std::string&)>& use) override {
    ranks_.gather(bytes, use);
  }
  std::string broadcast(const std::string& bytes) override { return ranks_.broadcast(bytes); }

  BackendOptions own_share(const BackendOptions& options) override;
  void announce(const BoardPlan& plan, const BackendOptions& options) override;
  std::unique_ptr<Backend> open(const BoardPlan& plan, const BackendOptions& options) override;
  std::unique_ptr<Backend> open_copy(const Pattern& pattern, const BackendOptions& options,
                                     const std::stop_token& stop) override;
  void save_checkpoint(const Backend& board, const std::string& path, const SaveRequest& request) override;
  [[nodiscard]] double own_updates(const Backend& board) const override;
  void lend(const Backend& board, const std::function<void(const Backend&)>& use) override;

 private:
  /// What the command's options have said that only a team cares about.
  struct Heard {
    bool quiet = false;
    bool reads_standard_input = false;
    bool has_region = false;
    std::optional<int> pictured;                     ///< A rank, or -1 for the whole grid.
    std::function<void(const std::string&)> region;  ///< Reads a value of `--region`.
  };

  void overhear(Option& option);
  void share_standard_input();
  void check_same_pattern(const Pattern& pattern);
  void frame_pictures(const Grid& grid, const Partition& partition) const;
  void list_boards(const Partition& partition, const BackendOptions& placed);

  Ranks& ranks_;
  Heard heard_;
  std::map<const Backend*, const RankBoard*> parts_;  // Of the boards that `open` has given, which may wrap theirs.
};

}  // namespace wl

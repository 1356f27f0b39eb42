#pragma once

#include <optional>

#include "host/apps/cli/job_display.hpp"
#include "host/apps/cli/team.hpp"
#include "host/apps/web/server.hpp"

namespace wl {

/// `--serve`, for `run` and `search`. The leader of the team serves. Without that flag this does nothing.
class JobServer final : public JobDisplay {
 public:
  explicit JobServer(Team& team) : team_(team) {}

  /// `command`, whose display this is, with --serve, --port and --host. This must outlive the result.
  Command adopt(Command command);

  void begin_run(const BoardRequest& request, const std::optional<BigInt>& target, const Console& console) override;
  void set_board(const Backend* board) override;
  [[nodiscard]] std::optional<AdvanceControl::Clock::time_point> deadline() const override;
  [[nodiscard]] bool wants_board() const override;
  void show_board() override;
  void end_run(const Backend& result) override;

  void begin_search(std::optional<std::uint64_t> soups, const Console& console) override;
  void show_search(const SearchState& state) override;
  void end_search(const SearchState& state) override;

 private:
  /// Serves `live`, and gives it back.
  template <class Kind>
  Kind* start(std::unique_ptr<Kind> live, const Console& console);
  void stop();

  Team& team_;
  bool serves_ = false;
  ServerSettings settings_;
  const Backend* shared_board_ = nullptr;  // The run's board, if only this thread may read it.
  AdvanceControl::Clock::time_point last_shown_;

  // Only the leader has these.
  std::optional<WebServer> server_;
  LiveJob* job_ = nullptr;
  LiveSearch* search_ = nullptr;
};

}  // namespace wl

// What `run` reports at its end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "host/apps/cli/json.hpp"
#include "host/model/backend/backend.hpp"
#include "host/services/analysis/stability.hpp"
#include "host/services/request/board_request.hpp"

namespace wl {

enum class Outcome : std::uint8_t { Finished, Interrupted, PastLimit, OutOfTime };

/// How a run went, beyond what its board can tell.
struct RunRecord {
  double seconds = 0;  ///< Spent advancing: not reading, writing or counting.
  double updates = 0;  ///< Computed in that time.
  Outcome outcome = Outcome::Finished;
  std::string limit;     ///< The message, for Outcome::PastLimit.
  bool watched = false;  ///< Whether the run waited for the pattern to settle.
  BigInt watched_to;     ///< How far the run went, which may be past the settling.
  std::optional<Settling> settling;
  std::vector<BackendShare> shares;  ///< Empty where the user named the back end.
};

/// The figures of the final board, copied so that the board can be freed before they are printed.
struct BoardSummary {
  BigInt generation;
  Census census;
  std::string rule;
  std::string backend;
  Digest digest = 0;
  std::optional<StateCounts> states;     ///< Only under a rule of more than two.
  std::vector<std::string> state_names;  ///< As in RuleLook.
};

/// Only JSON has the digest, which takes a pass over the board.
BoardSummary summarise_board(const Backend& board, bool with_digest);

Json json_summary(const BoardRequest& request, const BoardSummary& board, const RunRecord& record);
std::string text_summary(const BoardSummary& board, const RunRecord& record);

}  // namespace wl

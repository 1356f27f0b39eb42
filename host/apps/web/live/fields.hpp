// The JSON that the server sends. Any text may go in: what is not UTF-8 is replaced.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/apps/web/live/live.hpp"
#include "host/services/session/camera.hpp"
#include "host/services/session/notices.hpp"
#include "host/services/timeline/timeline.hpp"

namespace wl::live {

/// The JSON of one field of an update, which many clients share.
using Field = std::shared_ptr<const std::string>;
/// The names are literals.
using Fields = std::map<std::string_view, Field>;

inline Field make_field(std::string text) { return std::make_shared<const std::string>(std::move(text)); }

/// A generation and its population.
using GraphPoint = std::pair<BigInt, BigInt>;

/// Which board it is.
struct BoardLabel {
  std::uint64_t id = 1;
  std::string name;
  std::shared_ptr<const Notes> notes;  ///< May be null.

  friend bool operator==(const BoardLabel&, const BoardLabel&) = default;
};

struct PlaybackFacts {
  bool running = false;
  int notch = 0;
  std::string busy;  ///< Empty for none.
  bool can_undo = false;
  bool can_redo = false;

  friend bool operator==(const PlaybackFacts&, const PlaybackFacts&) = default;
};

struct SearchRow {
  const CensusRow* row = nullptr;
  std::string_view name;
  std::string_view rle;
};

struct SearchFacts {
  const SearchState& state;
  std::optional<std::uint64_t> target;
  double rate = 0;
  bool running = true;
  std::vector<SearchRow> common;
  std::vector<SearchRow> rare;
};

std::string hello_json(std::string_view mode, bool can_edit);
std::string board_json(const BoardLabel& label, const JobReading& board);
std::string colours_json(const Rule& rule);
std::string status_json(const JobReading& board, const Timeline::Span& span, double rate);
std::string playback_json(const PlaybackFacts& playback);
/// With a rate for each rank.
std::string ranks_json(std::span<const RankReading> ranks, std::span<const double> rates);
std::string search_json(const SearchFacts& search);
std::string notices_json(std::span<const Notice> notices);
std::string graph_json(std::size_t at, std::size_t remove, std::span<const GraphPoint> add);
std::string frame_json(std::int64_t serial, const View& view, std::optional<Point> shift,
                       const std::optional<Camera>& camera);

/// The header's length, the header and the payload.
std::string binary_message(std::string_view header, std::string_view payload);
std::string file_message(const std::string& name, std::string_view format, std::string_view contents);

}  // namespace wl::live

// What is shown to browsers, and what they may do. It knows no sockets. docs/browser-protocol.md has the messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/io/formats/warn.hpp"
#include "host/model/backend/backend.hpp"
#include "host/services/request/board_request.hpp"
#include "host/services/search/findings.hpp"

namespace wl {

/// The longest message that a client may send. The transport refuses a longer one before it has arrived.
inline constexpr std::size_t kLongestLiveMessage = std::size_t{16} << 20;
/// The same for a client that cannot edit.
inline constexpr std::size_t kWatcherMessageBytes = std::size_t{64} << 10;

/// One browser's connection. Destroying it says that the browser has gone: `send` is not called after that.
class LiveClient {
 public:
  /// Queues a message, and never waits. Called on any thread, but on one at a time. Few messages are ever unread: the
  /// greeting, three updates and one file.
  using Send = std::function<void(std::string message, bool binary)>;

  virtual ~LiveClient() = default;

  /// Never waits for the board, and throws nothing for a bad message: the client is told.
  virtual void receive(std::string message, bool binary) = 0;
};

/// Something to watch. It has threads of its own, which sleep while nobody is connected and nothing runs.
class Live {
 public:
  virtual ~Live() = default;

  /// Any thread may call. The client must not outlive this. Without `may_edit` it can change nothing.
  virtual std::unique_ptr<LiveClient> connect(bool may_edit, LiveClient::Send send) = 0;
};

/// A board that clients run and edit, for `serve`. Throws what opening the board does. The warnings of that may name
/// the server's files, so they go to `warn`, during the call, and to no client.
std::unique_ptr<Live> make_live_board(BoardRequest request, const BackendOptions& options, bool paused,
                                      const Warn& warn = {});

/// One rank's share of a job's board.
struct RankReading {
  int rank = 0;
  std::string host;
  std::optional<BigRect> rect;  ///< None if it holds no cells.
  BigInt population;
  double updates = 0;  ///< As `Usage::updates`. The rate is worked out from two readings.
};

/// A job's board at one generation.
struct JobReading {
  BigInt generation;
  Census census;
  Rule rule;
  Grid grid;
  BackendKind backend = BackendKind::Cpu;
  std::vector<RankReading> ranks;  ///< Empty unless there are several.
};

/// How a job's board is read. It stays at one generation for as long as it is lent.
class JobBoard {
 public:
  virtual ~JobBoard() = default;

  /// Called once, first.
  virtual JobReading read() = 0;
  /// Then once for each different view, as `Backend::paint`.
  virtual void paint(const View& view, std::span<Shade> samples) = 0;
};

/// A batch job, which nobody can change. Its board is read in one of two ways: the job calls `watch` once, or it calls
/// `show` whenever `wants_board`. Either way, reading takes a small share of the job's time. With no clients it is only
/// counted now and then, for the graph.
class LiveJob : public Live {
 public:
  /// For a board that any thread may read. It replaces the last one, and null is none. On return the last one is no
  /// longer being read.
  virtual void watch(const Backend* board) = 0;

  /// For a board that only the job's thread may read, between advances. This takes nanoseconds.
  [[nodiscard]] virtual bool wants_board() const = 0;
  /// Reads `board` on the calling thread. Frames are compressed and sent by another. What `board` throws is told to the
  /// clients, and goes no further.
  virtual void show(JobBoard& board) = 0;
  [[nodiscard]] virtual bool has_clients() const = 0;

  /// Shows the clients how the job has ended, and waits a moment for that to be sent. `last` is the board as `show`
  /// takes it, or null for the watched one.
  virtual void finish(JobBoard* last) = 0;
};

/// `name` is shown to all, so it is no path. `target` is the generation at which the job ends, if that is known.
std::unique_ptr<LiveJob> make_live_job(std::string name, std::optional<BigInt> target);

/// A soup search's census.
class LiveSearch : public Live {
 public:
  /// For `SearchObserver::note_progress`. It copies what it needs about twice a second, and nothing with no clients.
  virtual void show(const SearchState& state) = 0;
  /// Shows the last state, and waits a moment for that to be sent.
  virtual void finish(const SearchState& state) = 0;
};

/// `target` is how many soups there will be, if that is known.
std::unique_ptr<LiveSearch> make_live_search(std::optional<std::uint64_t> target);

}  // namespace wl

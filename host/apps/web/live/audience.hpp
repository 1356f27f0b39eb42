// The clients of one board, job or search.
//
//   transport ── receive ──> Audience <── show ── the reader, which has the board
//                               │
//                       a thread for each client: compress, and send what has changed
//
// The reader only paints, and only for the clients that are ready. It leaves each one's News in a single slot, so it
// never waits for a client and nothing piles up.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>

#include "host/apps/web/live/board_log.hpp"
#include "host/apps/web/live/commands.hpp"

namespace wl::live {

using ClientId = std::uint64_t;

/// Any thread may call its members, but only one at a time is the reader, which calls `show` and `wait`.
class Audience {
 public:
  enum class Mode : std::uint8_t { Board, Job, Search };

  /// Queues a command for the board, or throws LimitError. It must not call the audience.
  using Submit = std::function<void(ClientId, Rights, Command)>;

  /// Only a board has `submit`.
  explicit Audience(Mode mode, Submit submit = {});
  ~Audience();

  std::unique_ptr<LiveClient> connect(bool may_edit, LiveClient::Send send);
  [[nodiscard]] bool empty() const { return connected_.load(std::memory_order_relaxed) == 0; }

  /// For a field that does not depend on a reading of the board. It goes to all, and to those who come later.
  void set_field(std::string_view name, std::string text);
  /// To one client, or to all.
  void notify(std::optional<ClientId> to, const Notice& notice);
  /// The client's oldest submitted command has been carried out or refused. For a download, `file` is the message
  /// that answers it, or empty if it failed.
  void complete(ClientId id, std::optional<std::string> file = {});
  /// Waits a moment for all clients to acknowledge what there is to send.
  void flush();

  void set_pace(const Pace& pace);
  /// The board may look different.
  void invalidate();
  /// When `show` will next have a client to serve, or a point to add to the graph. With `asked_only`, a client that has
  /// panned or given a command.
  [[nodiscard]] Clock::time_point due(bool asked_only = false) const {
    return (asked_only ? asked_due_ : due_).load(std::memory_order_relaxed);
  }
  /// Paints `board` for the clients that are due, or for `everyone`. `report` reads it, and is also called now and then
  /// for no client, so that the graph has no gaps. Throws what those two do.
  void show(JobBoard& board, const std::function<BoardReport()>& report, bool everyone = false);
  /// Until that time, a call of `wake`, or a `due` that has come nearer.
  void wait(const std::stop_token& stop, Clock::time_point until);
  void wake();

 private:
  struct Client;
  struct Order;
  class Handle;

  void receive(Client& client, Command command);
  void leave(Client& client);
  void run_sender(Client& client);
  void send_file(Client& client, std::unique_lock<std::mutex>& lock);
  void send_update(Client& client, UpdateWriter& writer, std::unique_lock<std::mutex>& lock);
  std::vector<Order> take_orders(bool everyone);
  /// Calls `report` if it is `wanted`, or if the graph is due a point.
  BoardReport read_board(const std::function<BoardReport()>& report, bool wanted);

  // These need the lock.
  void submit(Client& client, Command command);
  void publish(std::string_view name, const Field& field);
  void mark_done(Client& client, std::uint64_t command_id) const;
  [[nodiscard]] Clock::time_point due_for(const Client& client) const;
  [[nodiscard]] Clock::time_point graph_due() const;
  void update_due();

  const Mode mode_;
  const Submit submit_;
  const std::string watcher_hello_;
  const std::string editor_hello_;
  std::atomic<int> connected_ = 0;
  std::atomic<Clock::time_point> due_ = kNever;
  std::atomic<Clock::time_point> asked_due_ = kNever;

  std::mutex mutex_;  // Guards all below, and what is in the clients.
  std::condition_variable_any reader_woken_;
  bool woken_ = false;
  std::condition_variable progress_;  // For `flush`.
  Fields fields_;
  Pace pace_;
  TimeBudget budget_;
  std::uint64_t version_ = 1;
  GraphSchedule graph_schedule_;
  std::uint64_t graphed_version_ = 0;
  ClientId last_id_ = 0;
  std::map<ClientId, std::shared_ptr<Client>> clients_;  // Those that have left stay until their threads are joined.
};

}  // namespace wl::live

#include "host/apps/web/live/audience.hpp"

#include <algorithm>
#include <thread>

#include "host/apps/web/live/limits.hpp"
#include "host/base/error.hpp"
#include "host/base/time_source.hpp"

namespace wl::live {
namespace {

constexpr Clock::duration kUpdateInterval = Clock::duration(std::chrono::seconds(1)) / kUpdatesPerSecond;

const char* mode_word(Audience::Mode mode) {
  return mode == Audience::Mode::Board ? "board" : mode == Audience::Mode::Job ? "job" : "search";
}

}  // namespace

struct Audience::Client {
  ClientId id = 0;
  Rights rights = Rights::Watch;
  std::thread sender;
  std::condition_variable changed;
  bool gone = false;
  bool sender_ended = false;

  // What it has asked for.
  std::optional<ClientCamera> camera;
  std::uint64_t view_requests = 0;
  /// For each command that the board has not completed, what `done` will then be. Those that were refused or needed no
  /// board are added to the last, so that `done` never goes back.
  std::deque<std::optional<std::uint64_t>> submitted;
  Field done;  // For its next reading.
  bool downloading = false;

  // What has been read for it.
  bool asked = true;
  bool answering = false;  // Whether the last reading was one that it asked for.
  std::uint64_t version = 0;
  BigInt generation;
  TimeBudget budget;
  Clock::time_point read_at;
  Clock::duration read_cost{};

  // What is on its way.
  News news;
  std::optional<std::string> file;
  bool writing = false;
  std::uint64_t sent = 0;
  std::uint64_t acknowledged = 0;
  std::uint64_t most_unacknowledged = kUnacknowledgedUpdates;
  std::uint64_t after_file = 0;  // The update that follows the last file, whose `ack` shows that the file was read.
  Clock::time_point next_update;

  [[nodiscard]] bool has_room() const { return sent - acknowledged < most_unacknowledged; }
  [[nodiscard]] bool can_take_file() const { return file && acknowledged >= after_file; }

  void deliver(std::string message, bool binary) {
    const std::scoped_lock lock(send_mutex);
    if (send) send(std::move(message), binary);
  }

  std::mutex send_mutex;  // Never taken with the audience's.
  LiveClient::Send send;
};

/// One client's part in a `show`.
struct Audience::Order {
  std::shared_ptr<Client> client;
  std::optional<Painting> painting;
  Field done;
  std::optional<BigInt> has_seen;  // The generation at which it needs nothing.
};

class Audience::Handle final : public LiveClient {
 public:
  Handle(Audience& audience, std::shared_ptr<Client> client) : audience_(audience), client_(std::move(client)) {}
  ~Handle() override { audience_.leave(*client_); }

  void receive(std::string message, bool binary) override {
    audience_.receive(*client_, read_command(std::move(message), binary, client_->rights));
  }

 private:
  Audience& audience_;
  std::shared_ptr<Client> client_;
};

Audience::Audience(Mode mode, Submit submit)
    : mode_(mode),
      submit_(std::move(submit)),
      watcher_hello_(hello_json(mode_word(mode), false)),
      editor_hello_(mode == Mode::Board ? hello_json(mode_word(mode), true) : "") {}

Audience::~Audience() {
  for (const auto& [id, client] : clients_) client->sender.join();
}

std::unique_ptr<LiveClient> Audience::connect(bool may_edit, LiveClient::Send send) {
  const auto client = std::make_shared<Client>();
  client->rights = mode_ != Mode::Board ? Rights::Watch : may_edit ? Rights::Edit : Rights::Download;
  client->send = std::move(send);

  const std::scoped_lock lock(mutex_);
  std::erase_if(clients_, [](const auto& entry) {
    if (entry.second->sender_ended) entry.second->sender.join();
    return entry.second->sender_ended;
  });
  client->id = ++last_id_;
  client->news.fields = fields_;
  client->sender = std::thread([this, &own = *client] { run_sender(own); });
  clients_[client->id] = client;
  publish("clients", make_field(std::to_string(++connected_)));
  update_due();
  return std::make_unique<Handle>(*this, client);
}

// The sender may be compressing a frame, so it is joined later, and not on the transport's thread.
void Audience::leave(Client& client) {
  {
    const std::scoped_lock lock(client.send_mutex);
    client.send = nullptr;
  }
  const std::scoped_lock lock(mutex_);
  client.gone = true;
  client.changed.notify_one();
  publish("clients", make_field(std::to_string(--connected_)));
  update_due();
}

void Audience::receive(Client& client, Command command) {
  const std::scoped_lock lock(mutex_);
  const std::optional<std::uint64_t> command_id = command.id;
  try {
    if (const auto* const refused = std::get_if<Refused>(&command.action)) throw InputError(refused->why);
    if (const auto* const ack = std::get_if<Ack>(&command.action)) {
      if (ack->seq > client.sent) throw InputError("that update has not been sent");
      client.acknowledged = std::max(client.acknowledged, ack->seq);
    } else if (auto* const camera = std::get_if<ClientCamera>(&command.action)) {
      client.camera = std::move(*camera);
      ++client.view_requests;
      client.asked = true;
    } else {
      return submit(client, std::move(command));
    }
  } catch (const Error& error) {
    client.news.notices.error(error.what());
  }
  if (command_id && client.submitted.empty()) mark_done(client, *command_id);
  if (command_id && !client.submitted.empty()) client.submitted.back() = command_id;
  client.changed.notify_one();
  update_due();
}

void Audience::submit(Client& client, Command command) {
  const bool download = std::holds_alternative<Download>(command.action);
  if (download && (client.downloading || client.file)) throw LimitError("a download is already under way");
  const std::optional<std::uint64_t> command_id = command.id;
  submit_(client.id, client.rights, std::move(command));
  client.submitted.push_back(command_id);
  client.downloading |= download;
  woken_ = true;
  reader_woken_.notify_one();
}

void Audience::mark_done(Client& client, std::uint64_t command_id) const {
  (mode_ == Mode::Search ? client.news.fields["done"] : client.done) = make_field(std::to_string(command_id));
  client.asked = true;
}

void Audience::complete(ClientId id, std::optional<std::string> file) {
  const std::scoped_lock lock(mutex_);
  const auto found = clients_.find(id);
  if (found == clients_.end() || found->second->gone) return;
  Client& client = *found->second;
  if (client.submitted.front()) mark_done(client, *client.submitted.front());
  client.submitted.pop_front();
  client.asked = true;
  if (file) client.downloading = false;
  if (file && !file->empty()) client.file = std::move(file);
  client.changed.notify_one();
  update_due();
}

void Audience::set_field(std::string_view name, std::string text) {
  const Field field = make_field(std::move(text));
  const std::scoped_lock lock(mutex_);
  publish(name, field);
}

void Audience::publish(std::string_view name, const Field& field) {
  fields_[name] = field;
  for (const auto& [id, client] : clients_) {
    if (client->gone) continue;
    client->news.fields[name] = field;
    client->changed.notify_one();
  }
}

void Audience::notify(std::optional<ClientId> to, const Notice& notice) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, client] : clients_) {
    if (client->gone || to.value_or(id) != id) continue;
    client->news.notices.add(notice.kind, notice.text);
    client->changed.notify_one();
  }
}

void Audience::flush() {
  std::unique_lock lock(mutex_);
  // A page in a hidden tab acknowledges nothing, and is still to show the end when it is looked at again.
  for (const auto& [id, client] : clients_) {
    client->most_unacknowledged = kUnacknowledgedUpdates + 1;
    client->changed.notify_one();
  }
  progress_.wait_for(lock, std::chrono::seconds(1), [this] {
    return std::ranges::all_of(clients_, [](const auto& entry) {
      const Client& client = *entry.second;
      return client.gone || (client.news.empty() && !client.writing && client.acknowledged == client.sent);
    });
  });
}

// The senders.

void Audience::run_sender(Client& client) {
  try {
    client.deliver(client.rights == Rights::Edit ? editor_hello_ : watcher_hello_, false);
    UpdateWriter writer;
    for (std::unique_lock lock(mutex_); !client.gone;) {
      if (client.can_take_file()) {
        send_file(client, lock);
      } else if (client.news.empty() || !client.has_room()) {
        client.changed.wait(lock);
      } else if (const Clock::time_point next = client.next_update; Clock::now() < next) {
        client.changed.wait_until(lock, next);
      } else {
        send_update(client, writer, lock);
      }
    }
  } catch (const std::exception&) {
    // Memory has run out, and what the client has is no longer known. It gets no more, and the others go on.
    const std::scoped_lock lock(mutex_);
    client.gone = true;
  }
  const std::scoped_lock lock(mutex_);
  client.news = {};
  client.file.reset();
  client.sender_ended = true;
}

void Audience::send_file(Client& client, std::unique_lock<std::mutex>& lock) {
  std::string file = *std::exchange(client.file, std::nullopt);
  client.after_file = client.sent + 1;
  client.news.must_send = true;
  lock.unlock();
  client.deliver(std::move(file), true);
  lock.lock();
}

void Audience::send_update(Client& client, UpdateWriter& writer, std::unique_lock<std::mutex>& lock) {
  const News news = std::exchange(client.news, {});
  const std::uint64_t seq = client.sent + 1;
  client.writing = true;
  lock.unlock();
  const Clock::time_point start = Clock::now();
  const Clock::duration used = real_time().thread_time();
  std::optional<std::string> message = writer.write(seq, news);
  // The time that it waits for a core is the board's, and no cost.
  const Clock::duration cost = real_time().thread_time() - used;
  lock.lock();
  if (news.painting) {
    // Each has an equal part of the share, so a client with a costly view slows only its own frames.
    client.budget.spend(pace_, client.answering, client.read_at, client.read_cost + cost * connected_.load());
  }
  if (message) {
    client.sent = seq;
    // One interval of slack lets a board that steps at this very rate show every step.
    client.next_update = std::max(client.next_update, start - kUpdateInterval) + kUpdateInterval;
    lock.unlock();
    client.deliver(std::move(*message), true);
    lock.lock();
  }
  client.writing = false;
  update_due();
}

// The reader.

void Audience::set_pace(const Pace& pace) {
  const std::scoped_lock lock(mutex_);
  pace_ = pace;
  update_due();
}

void Audience::invalidate() {
  const std::scoped_lock lock(mutex_);
  ++version_;
  update_due();
}

Clock::time_point Audience::due_for(const Client& client) const {
  if (client.gone || !client.has_room() || client.writing || client.news.graph) return kNever;
  const bool stale = client.version != version_;
  if (!client.asked && !stale && !pace_.advancing) return kNever;
  // A reading that has nothing new sends no update, so the rate of updates does not pace such readings.
  const Clock::time_point next_reading =
      client.read_at + (client.asked || stale ? kUpdateInterval / 4 : kUpdateInterval);
  return std::max({client.next_update, next_reading, client.budget.due(pace_, client.asked)});
}

Clock::time_point Audience::graph_due() const {
  return pace_.advancing || graphed_version_ != version_ ? graph_schedule_.due() : kNever;
}

void Audience::update_due() {
  Clock::time_point any = graph_due();
  Clock::time_point asked = kNever;
  for (const auto& [id, client] : clients_) {
    const Clock::time_point time = std::max(due_for(*client), budget_.due(pace_, client->asked));
    any = std::min(any, time);
    if (client->asked) asked = std::min(asked, time);
  }
  const bool nearer = any < due_.exchange(any, std::memory_order_relaxed);
  if (asked < asked_due_.exchange(asked, std::memory_order_relaxed) || nearer) {
    woken_ = true;
    reader_woken_.notify_one();
  }
  progress_.notify_all();
}

std::vector<Audience::Order> Audience::take_orders(bool everyone) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  std::vector<Order> orders;
  for (const auto& [id, client] : clients_) {
    if (client->gone || (!everyone && due_for(*client) > now)) continue;
    Order& order = orders.emplace_back(Order{.client = client, .done = client->done});
    if (client->camera) order.painting = Painting{.request = client->view_requests, .camera = *client->camera};
    if (!client->asked && client->version == version_) order.has_seen = client->generation;
    client->answering = std::exchange(client->asked, false);
    client->version = version_;
    client->read_at = now;
  }
  return orders;
}

BoardReport Audience::read_board(const std::function<BoardReport()>& report, bool wanted) {
  std::unique_lock lock(mutex_);
  const Clock::time_point start = Clock::now();
  if (!wanted && start < graph_due()) return {};
  graphed_version_ = version_;
  graph_schedule_.note_count(start, {});  // So that a report that throws is not tried again at once.
  lock.unlock();
  BoardReport read = report();
  lock.lock();
  graph_schedule_.note_count(start, Clock::now() - start);
  return read;
}

void Audience::show(JobBoard& board, const std::function<BoardReport()>& report, bool everyone) {
  const Clock::time_point start = Clock::now();
  std::vector<Order> orders = take_orders(everyone);
  BoardReport read;
  std::exception_ptr failure;
  try {
    read = read_board(report, !orders.empty());
    std::erase_if(orders, [&read](const Order& order) { return order.has_seen == read.board.generation; });
    std::vector<std::pair<View, std::shared_ptr<const std::vector<Shade>>>> painted;
    for (Order& order : orders) {
      if (!order.painting) continue;
      Painting& painting = *order.painting;
      painting.states = read.board.rule.shape().states;
      painting.camera.aim(read.board.census, read.board.grid, read.board.rule.look().tiling);
      const View view = painting.camera.camera.view();
      auto same = std::ranges::find_if(painted, [&view](const auto& earlier) { return earlier.first == view; });
      if (same == painted.end()) {
        auto shades = std::make_shared<std::vector<Shade>>(static_cast<std::size_t>(view.width) * view.height);
        board.paint(view, *shades);
        same = painted.emplace(painted.end(), view, std::move(shades));
      }
      painting.shades = same->second;
    }
  } catch (const std::exception&) {
    failure = std::current_exception();
    orders.clear();
  }
  const Clock::duration cost = Clock::now() - start;

  const std::scoped_lock lock(mutex_);
  bool answered = false;
  for (Order& order : orders) {
    Client& client = *order.client;
    if (client.gone) continue;
    answered |= client.answering;
    client.generation = read.board.generation;
    client.read_cost = cost;
    if (order.painting && order.painting->request == client.view_requests) client.camera = order.painting->camera;
    for (const auto& [name, field] : read.fields) client.news.fields[name] = field;
    if (order.done) client.news.fields["done"] = order.done;
    client.news.graph = read.graph;
    client.news.painting = std::move(order.painting);
    client.changed.notify_one();
  }
  budget_.spend(pace_, answered, start, cost);
  update_due();
  if (failure) std::rethrow_exception(failure);
}

void Audience::wait(const std::stop_token& stop, Clock::time_point until) {
  std::unique_lock lock(mutex_);
  if (until == kNever) {
    reader_woken_.wait(lock, stop, [this] { return woken_; });
  } else {
    reader_woken_.wait_until(lock, stop, until, [this] { return woken_; });
  }
  woken_ = false;
}

void Audience::wake() {
  const std::scoped_lock lock(mutex_);
  woken_ = true;
  reader_woken_.notify_one();
}

}  // namespace wl::live

// The only file that knows Boost, which is slow to compile. So it decides nothing that plain code can.
#include "host/apps/web/transport.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <list>
#include <system_error>
#include <thread>

namespace wl {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using SocketError = boost::system::error_code;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

class WebConnection;

/// What the connections of a server share. Only its thread touches it.
struct WebSite {
  ServerLimits limits;
  const Admission* admission = nullptr;
  Live* live = nullptr;
  std::list<WebConnection*> requests;  ///< The oldest first.
  std::list<WebConnection*> clients;
};

/// One request and its answer, or one client. The operations that it waits for keep it alive.
class WebConnection : public std::enable_shared_from_this<WebConnection> {
 public:
  WebConnection(WebSite& site, TcpSocket socket)
      : site_(site),
        stream_(std::move(socket)),
        deadline_(stream_.get_executor()),
        messages_(site.limits.messages, TokenBucket::Clock::now()),
        message_bytes_(site.limits.message_bytes, TokenBucket::Clock::now()) {
    site_.requests.push_back(this);
  }
  ~WebConnection() { leave(); }

  void start() {
    drop_after(site_.limits.request_time);
    parser_.header_limit(static_cast<std::uint32_t>(site_.limits.header_bytes));
    http::async_read_header(socket(), input_, parser_, [self = shared_from_this()](SocketError error, std::size_t) {
      if (error == http::error::header_limit) return self->send_answer(web_refusal(431, "The headers are too long."));
      error ? self->send_answer(web_refusal(400, "This is not a request for a page.")) : self->answer_request();
    });
  }

  /// Ends a client after what is queued for it.
  void close(const websocket::close_reason& reason) {
    if (farewell_) return;
    farewell_ = reason;
    client_.reset();
    drop_after(site_.limits.request_time);
    write_next();
  }

  void drop() {
    leave();
    SocketError ignored;
    std::ignore = socket().close(ignored);
  }

 private:
  struct Outgoing {
    std::string bytes;
    bool binary = false;
  };

  TcpSocket& socket() { return stream_.next_layer(); }

  void leave() {
    client_.reset();
    site_.requests.remove(this);
    site_.clients.remove(this);
  }

  void drop_after(std::chrono::milliseconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](SocketError cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->drop();
    });
  }

  void answer_request() {
    const auto& head = parser_.get();
    SocketError gone;
    WebRequest request{.method = std::string(head.method_string()),
                       .target = std::string(head.target()),
                       .host = std::string(head[http::field::host]),
                       .cookies = std::string(head[http::field::cookie]),
                       .upgrade = websocket::is_upgrade(head),
                       .arrived_at = socket().local_endpoint(gone).address().to_string()};
    if (gone) return;
    // This is how a socket on `::` shows a connection over IPv4.
    if (constexpr std::string_view kMapped = "::ffff:"; request.arrived_at.starts_with(kMapped)) {
      request.arrived_at.erase(0, kMapped.size());
    }
    if (head.count(http::field::origin) != 0) request.origin = std::string(head[http::field::origin]);
    WebAnswer answer = site_.admission->answer(request, static_cast<int>(site_.clients.size()));
    answer.status == WebAnswer::kUpgrade ? become_client(answer.may_edit) : send_answer(std::move(answer));
  }

  void send_answer(WebAnswer answer) {
    response_.result(answer.status);
    for (const auto& [name, value] : answer.headers) response_.set(name, value);
    response_.keep_alive(false);
    response_.content_length(answer.body.size());
    if (parser_.get().method() != http::verb::head) response_.body() = std::move(answer.body);
    http::async_write(socket(), response_, [self = shared_from_this()](SocketError error, std::size_t) {
      if (!error && !self->socket().shutdown(TcpSocket::shutdown_send, error)) self->discard_input();
    });
  }

  /// Closing with bytes unread would reset the connection, and the answer could be lost.
  void discard_input() {
    constexpr std::size_t kPiece = 4096;
    socket().async_read_some(input_.prepare(kPiece), [self = shared_from_this()](SocketError error, std::size_t) {
      if (!error) self->discard_input();
    });
  }

  void become_client(bool may_edit) {
    site_.requests.remove(this);
    site_.clients.push_back(this);
    deadline_.cancel();
    input_.clear();
    stream_.set_option(websocket::stream_base::timeout{site_.limits.request_time, site_.limits.silence, true});
    stream_.read_message_max(may_edit ? kLongestLiveMessage : kWatcherMessageBytes);
    stream_.write_buffer_bytes(std::size_t{64} << 10);  // The size of a frame. A ping can go between two.
    client_ = site_.live->connect(
        may_edit, [weak = weak_from_this(), thread = stream_.get_executor()](std::string bytes, bool binary) {
          asio::post(thread, [weak, message = Outgoing{std::move(bytes), binary}]() mutable {
            if (const auto self = weak.lock()) self->queue(std::move(message));
          });
        });
    stream_.async_accept(parser_.get(), [self = shared_from_this()](SocketError error) {
      if (error) return self->drop();
      self->writing_ = false;
      self->read_next();
      self->write_next();
    });
  }

  void read_next() {
    stream_.async_read(input_, [self = shared_from_this()](SocketError error, std::size_t) {
      error ? self->drop() : self->take_message();
    });
  }

  void take_message() {
    std::string message(static_cast<const char*>(input_.data().data()), input_.size());
    input_ = {};
    const TokenBucket::Clock::time_point now = TokenBucket::Clock::now();
    if (!messages_.take(1, now) || !message_bytes_.take(static_cast<double>(message.size()), now)) {
      close({websocket::close_code::policy_error, "messages came too fast"});
    }
    if (!client_) return;
    client_->receive(std::move(message), stream_.got_binary());
    read_next();
  }

  void queue(Outgoing message) {
    if (unsent_bytes_ > site_.limits.unsent_bytes) return drop();
    unsent_bytes_ += message.bytes.size();
    unsent_.push_back(std::move(message));
    write_next();
  }

  void write_next() {
    if (writing_ || (unsent_.empty() && !farewell_)) return;
    writing_ = true;
    if (unsent_.empty())
      return stream_.async_close(*farewell_, [self = shared_from_this()](SocketError) { self->drop(); });
    stream_.binary(unsent_.front().binary);
    stream_.async_write(asio::buffer(unsent_.front().bytes),
                        [self = shared_from_this()](SocketError error, std::size_t) {
                          // The read may still have a closing handshake to finish, and drops the connection after that.
                          if (error) return self->drop_after(self->site_.limits.request_time);
                          self->unsent_bytes_ -= self->unsent_.front().bytes.size();
                          self->unsent_.pop_front();
                          self->writing_ = false;
                          self->write_next();
                        });
  }

  WebSite& site_;
  websocket::stream<TcpSocket, false> stream_;  // Without compression, since frames have their own.
  asio::steady_timer deadline_;
  boost::beast::flat_buffer input_;
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> response_;

  TokenBucket messages_;
  TokenBucket message_bytes_;
  std::deque<Outgoing> unsent_;
  std::size_t unsent_bytes_ = 0;
  bool writing_ = true;  // First the handshake, and last the farewell.
  std::optional<websocket::close_reason> farewell_;
  std::unique_ptr<LiveClient> client_;
};

class BeastTransport final : public Transport {
 public:
  BeastTransport(const asio::ip::tcp::endpoint& endpoint, const ServerLimits& limits)
      : site_{limits}, acceptor_(events_.get_executor(), endpoint), port_(acceptor_.local_endpoint().port()) {}

  ~BeastTransport() override {
    if (!thread_.joinable()) return;
    asio::post(events_, [this] { close_all(); });
    thread_.join();
  }

  [[nodiscard]] int port() const override { return port_; }

  void start(const Admission& admission, Live& live) override {
    site_.admission = &admission;
    site_.live = &live;
    accept_next();
    thread_ = std::thread([this] { serve(); });
  }

 private:
  void serve() {
    const auto waiting = asio::make_work_guard(events_);
    while (!closing_ || (!site_.clients.empty() && std::chrono::steady_clock::now() < *closing_)) {
      try {
        closing_ ? events_.run_one_until(*closing_) : events_.run_one();
      } catch (const std::exception&) {
        continue;  // Lack of memory, say, costs one connection and not a job.
      }
    }
    // After this no other thread sends.
    while (!site_.clients.empty()) site_.clients.front()->drop();
  }

  void accept_next() {
    acceptor_.async_accept([this](SocketError error, TcpSocket socket) {
      if (closing_) return;
      if (error) {  // Most likely the process is out of descriptors, and the next try would fail at once.
        retry_.expires_after(std::chrono::milliseconds(100));
        return retry_.async_wait([this](SocketError) { accept_next(); });
      }
      accept_next();
      // Refusing the newest instead would let anyone lock the owner out with idle connections.
      if (std::ssize(site_.requests) >= site_.limits.requests) site_.requests.front()->drop();
      std::ignore = socket.set_option(asio::ip::tcp::no_delay(true), error);
      std::make_shared<WebConnection>(site_, std::move(socket))->start();
    });
  }

  void close_all() {
    closing_ = std::chrono::steady_clock::now() + site_.limits.closing_time;
    acceptor_.close();
    while (!site_.requests.empty()) site_.requests.front()->drop();
    for (WebConnection* client : site_.clients)
      client->close({websocket::close_code::going_away, "warplife has ended"});
  }

  WebSite site_;  // Outlives the connections, which `events_` holds.
  asio::io_context events_{1};
  asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> acceptor_;
  asio::steady_timer retry_{events_};
  int port_;
  std::optional<std::chrono::steady_clock::time_point> closing_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Transport> listen_on(const std::string& address, int port, const ServerLimits& limits) {
  try {
    const asio::ip::tcp::endpoint endpoint(asio::ip::make_address(address), static_cast<std::uint16_t>(port));
    return std::make_unique<BeastTransport>(endpoint, limits);
  } catch (const boost::system::system_error& error) {
    throw std::system_error(error.code().value(), std::generic_category());
  }
}

}  // namespace wl

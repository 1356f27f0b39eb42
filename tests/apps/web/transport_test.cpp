// The limits that would take a real server too long to reach. The pytest files here have the others.
#include "host/apps/web/transport.hpp"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>

namespace wl {
namespace {

/// Takes one client, and sends it `greetings`.
class GreetingLive final : public Live {
 public:
  std::vector<std::string> greetings;
  std::promise<void> gone;

  std::unique_ptr<LiveClient> connect(bool /*may_edit*/, LiveClient::Send send) override {
    for (const std::string& greeting : greetings) send(greeting, true);
    return std::make_unique<Guest>(gone);
  }

 private:
  struct Guest final : LiveClient {
    explicit Guest(std::promise<void>& leaving) : gone(leaving) {}
    ~Guest() override { gone.set_value(); }
    void receive(std::string /*message*/, bool /*binary*/) override {}

    std::promise<void>& gone;
  };
};

class TransportLimits : public testing::Test {
 protected:
  static constexpr std::chrono::seconds kPatience{60};

  ~TransportLimits() override { close(socket_); }

  void connect() {
    transport = listen_on("127.0.0.1", 0, limits);
    transport->start(admission, live);
    const timeval patience{.tv_sec = kPatience.count()};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    const sockaddr_in server{AF_INET, htons(transport->port()), {htonl(INADDR_LOOPBACK)}};
    ASSERT_EQ(::connect(socket_, reinterpret_cast<const sockaddr*>(&server), sizeof(server)), 0);
  }

  void join() {
    connect();
    write("GET /ws?token=" + admission.watcher_token() +
          " HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
          "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
  }

  void write(const std::string& bytes) const { send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  /// All that comes, up to `last` or until the server closes.
  [[nodiscard]] std::string read(std::string_view last = {}) const {
    std::string bytes;
    for (char byte = 0; last.empty() || !bytes.ends_with(last); bytes += byte) {
      if (const ssize_t count = recv(socket_, &byte, 1, 0); count != 1) {
        EXPECT_FALSE(count < 0 && errno == EAGAIN) << "the connection is still open";
        break;
      }
    }
    return bytes;
  }

  bool client_goes(std::chrono::seconds within = kPatience) {
    return gone_.wait_for(within) == std::future_status::ready;
  }

  /// No time runs out unless a test shortens it.
  ServerLimits limits{.request_time = 10 * kPatience, .silence = 10 * kPatience};
  Admission admission{{}, false, limits};
  GreetingLive live;
  std::unique_ptr<Transport> transport;

 private:
  std::future<void> gone_ = live.gone.get_future();
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
};

TEST_F(TransportLimits, AnUnfinishedRequestIsDropped) {
  limits.request_time = std::chrono::milliseconds(20);
  connect();
  write("GET / HT");
  EXPECT_EQ(read(), "");
}

TEST_F(TransportLimits, AVanishedClientIsDroppedEvenWhileItIsSentSomething) {
  limits.silence = std::chrono::milliseconds(50);
  live.greetings = {std::string(std::size_t{32} << 20, 'x')};
  join();
  EXPECT_TRUE(client_goes());
}

TEST_F(TransportLimits, AnIdleClientStaysWhileItAnswersPings) {
  using namespace std::string_literals;
  limits.silence = std::chrono::milliseconds(1000);
  join();
  for (int ping = 0; ping < 3; ++ping) {
    ASSERT_THAT(read("\x89\0"s), testing::EndsWith("\x89\0"s));
    write("\x8a\x80mask");
  }
  EXPECT_FALSE(client_goes({}));
}

TEST_F(TransportLimits, AClientThatReadsNothingIsDroppedWhenTooMuchWaits) {
  limits.unsent_bytes = 1000;
  live.greetings.assign(3, std::string(std::size_t{16} << 20, 'x'));
  join();
  EXPECT_TRUE(client_goes());
}

TEST_F(TransportLimits, AStalledClientDoesNotHoldUpTheEnd) {
  limits.closing_time = std::chrono::milliseconds(20);
  live.greetings = {std::string(std::size_t{32} << 20, 'x')};
  join();
  ASSERT_THAT(read("\r\n"), testing::HasSubstr(" 101 "));
  transport.reset();
  EXPECT_TRUE(client_goes({}));
}

TEST(TokenBucket, AllowsABurstAndThenItsRate) {
  const TokenBucket::Clock::time_point start;
  TokenBucket bucket({.burst = 10, .per_second = 2}, start);
  EXPECT_TRUE(bucket.take(10, start));
  EXPECT_FALSE(bucket.take(1, start));
  EXPECT_FALSE(bucket.take(3, start + std::chrono::seconds(1)));
  EXPECT_TRUE(bucket.take(2, start + std::chrono::seconds(1)));
  EXPECT_FALSE(bucket.take(11, start + std::chrono::hours(1)));
}

}  // namespace
}  // namespace wl

// What the server takes from the network. docs/browser.md states these.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace wl {

/// So much at once, and then so much a second.
struct Rate {
  double burst = 0;
  double per_second = 0;
};

struct ServerLimits {
  int clients = 32;
  int clients_kept_for_editors = 4;  ///< So that watchers cannot lock the owner out.
  int requests = 256;                ///< Connections that are not clients. One more ends the oldest.
  std::size_t header_bytes = std::size_t{32} << 10;
  Rate messages{2000, 1000};
  Rate message_bytes{64 << 20, 16 << 20};
  std::size_t unsent_bytes = std::size_t{48} << 20;  ///< A client for which more is waiting is dropped.
  std::chrono::milliseconds request_time{10'000};    ///< For a request and its answer, or for a closing handshake.
  std::chrono::milliseconds silence{30'000};         ///< Ends a client, which is pinged half way.
  std::chrono::milliseconds closing_time{500};       ///< How long the end of the server waits for its clients.
};

/// Holds one sender to a Rate.
class TokenBucket {
 public:
  using Clock = std::chrono::steady_clock;

  TokenBucket(Rate rate, Clock::time_point now) : rate_(rate), tokens_(rate.burst), filled_(now) {}

  /// Whether `amount` is within the rate.
  bool take(double amount, Clock::time_point now) {
    tokens_ = std::min(rate_.burst, tokens_ + rate_.per_second * std::chrono::duration<double>(now - filled_).count());
    filled_ = now;
    if (amount > tokens_) return false;
    tokens_ -= amount;
    return true;
  }

 private:
  Rate rate_;
  double tokens_;
  Clock::time_point filled_;
};

}  // namespace wl

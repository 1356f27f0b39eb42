// HTTP and WebSockets, on one thread that never waits for any one connection.
#pragma once

#include <memory>
#include <string>

#include "host/apps/web/admission.hpp"
#include "host/apps/web/live/live.hpp"

namespace wl {

/// Destroying it sends clients what is queued for them and closes them, within `ServerLimits::closing_time`.
class Transport {
 public:
  virtual ~Transport() = default;

  [[nodiscard]] virtual int port() const = 0;
  /// Begins to answer. Both must outlive this. Call it once.
  virtual void start(const Admission& admission, Live& live) = 0;
};

/// Takes a port, or any free one for 0, at a numeric address. Throws std::system_error.
std::unique_ptr<Transport> listen_on(const std::string& address, int port, const ServerLimits& limits);

}  // namespace wl

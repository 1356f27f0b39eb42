// Who gets in, and what each request is answered with. It knows no sockets.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/apps/web/limits.hpp"

namespace wl {

/// What matters of an HTTP request. A header that it lacks is empty.
struct WebRequest {
  std::string method;
  std::string target;
  std::string host;
  std::optional<std::string> origin;
  std::string cookies;
  bool upgrade = false;    ///< Whether it asks for a WebSocket.
  std::string arrived_at;  ///< The numeric address of the server's end of the connection.
};

struct WebAnswer {
  static constexpr unsigned kUpgrade = 101;

  unsigned status = 200;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
  bool may_edit = false;  ///< With kUpgrade, which makes the connection a client.
};

/// An answer of one line of text.
WebAnswer web_refusal(unsigned status, std::string_view reason);

class Admission {
 public:
  /// Draws new tokens. `names` are what this machine may be called, besides its loopback and numeric addresses. Unless
  /// it is `editable`, there is only a watcher's token.
  Admission(std::vector<std::string> names, bool editable, const ServerLimits& limits);

  [[nodiscard]] const std::optional<std::string>& editor_token() const { return editor_token_; }
  [[nodiscard]] const std::string& watcher_token() const { return watcher_token_; }

  /// `clients` is how many are connected.
  [[nodiscard]] WebAnswer answer(const WebRequest& request, int clients) const;

 private:
  [[nodiscard]] bool is_own_name(const std::string& name, const std::string& arrived_at) const;
  [[nodiscard]] WebAnswer admit_client(bool may_edit, int clients) const;

  std::vector<std::string> names_;
  std::optional<std::string> editor_token_;
  std::string watcher_token_;
  ServerLimits limits_;
};

}  // namespace wl

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/apps/cli/command.hpp"
#include "host/apps/web/transport.hpp"

namespace wl {

struct ServerSettings {
  std::string host;  ///< A name or an address. Empty: loopback.
  std::optional<int> port;
};

/// --port and --host. `settings` must outlive them.
void add_server_options(std::vector<Option>& options, ServerSettings& settings);

/// Serves one Live, from when it is started until it is destroyed.
class WebServer {
 public:
  /// Takes the port, so that one in use is refused before any slow work. Throws InputError.
  WebServer(const ServerSettings& settings, bool editable);

  /// Begins to answer, and prints the addresses and the way to reach them on standard error.
  void start(std::unique_ptr<Live> live, const Console& console);

  /// The addresses, as the result of a command.
  [[nodiscard]] Json json() const;

 private:
  [[nodiscard]] std::string url(const std::string& token) const;

  std::string address_;  // Numeric.
  std::string name_;     // What the printed addresses call it.
  Admission admission_;
  std::unique_ptr<Live> live_;
  std::unique_ptr<Transport> transport_;  // Uses those two, so it ends first.
};

}  // namespace wl

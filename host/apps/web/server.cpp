#include "host/apps/web/server.hpp"

#include <fmt/core.h>

#include <system_error>

#include "host/apps/cli/board_options.hpp"
#include "host/apps/web/addresses.hpp"
#include "host/base/error.hpp"

namespace wl {
namespace {

constexpr int kDefaultPort = 8323;  // After B3/S23.

std::string address_to_listen_on(const ServerSettings& settings) {
  try {
    return settings.host.empty() ? "127.0.0.1" : numeric_address(settings.host);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--host: {}", error.what()));
  }
}

std::string printed_host_name(const ServerSettings& settings, const std::string& address) {
  if (is_wildcard_address(address)) return machine_name();
  return settings.host.empty() ? address : settings.host;
}

std::unique_ptr<Transport> take_port(const std::string& address, int port) {
  try {
    return listen_on(address, port, {});
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::address_in_use) {
      throw InputError(fmt::format(
          "port {} of {} is in use; choose another with --port N, or any free one with --port 0", port, address));
    }
    if (error.code() == std::errc::address_not_available) {
      throw InputError(fmt::format("--host: {} is not an address of this machine", address));
    }
    throw InputError(fmt::format("cannot listen on port {} of {}: {}", port, address, error.code().message()));
  }
}

}  // namespace

void add_server_options(std::vector<Option>& options, ServerSettings& settings) {
  options.push_back({"--port", "N", fmt::format("The page's port; 0 takes any free one (default {})", kDefaultPort),
                     [&settings](const std::string& text) {
                       settings.port = static_cast<int>(parse_count_between(text, 0, 65535));
                     }});
  options.push_back({"--host", "ADDRESS",
                     "Listen here, or everywhere for 0.0.0.0 (default 127.0.0.1: this machine only)",
                     store_text(settings.host)});
}

WebServer::WebServer(const ServerSettings& settings, bool editable)
    : address_(address_to_listen_on(settings)),
      name_(printed_host_name(settings, address_)),
      admission_({name_, is_loopback_address(address_) ? name_ : machine_name()}, editable, {}),
      transport_(take_port(address_, settings.port.value_or(kDefaultPort))) {}

std::string WebServer::url(const std::string& token) const {
  return fmt::format("http://{}:{}/?token={}", url_host(name_), transport_->port(), token);
}

void WebServer::start(std::unique_ptr<Live> live, const Console& console) {
  live_ = std::move(live);
  transport_->start(admission_, *live_);
  if (!is_loopback_address(address_)) {
    console.warn(
        fmt::format("listening on {}, which other machines can reach. Nothing is encrypted, so whoever can read the "
                    "network can read the token. An ssh tunnel is safer, and needs no --host.",
                    address_));
  }
  const std::string watching = url(admission_.watcher_token());
  const std::optional<std::string>& editor = admission_.editor_token();
  console.aside(fmt::format("{}From another machine, first run: {}\n",
                            editor ? fmt::format("Open {}\nTo watch only: {}\n", url(*editor), watching)
                                   : fmt::format("Watch at {}\n", watching),
                            tunnel_command(address_, transport_->port())));
}

Json WebServer::json() const {
  return Json::object({{"address", url(admission_.editor_token().value_or(admission_.watcher_token()))},
                       {"watch_address", url(admission_.watcher_token())},
                       {"host", address_},
                       {"port", transport_->port()}});
}

}  // namespace wl

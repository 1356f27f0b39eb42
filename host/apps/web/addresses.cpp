#include "host/apps/web/addresses.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netdb.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <memory>

#include "host/base/error.hpp"

namespace wl {

std::string numeric_address(const std::string& host) {
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  const std::string name = bracketed ? host.substr(1, host.size() - 2) : host;
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  int failure = getaddrinfo(name.c_str(), nullptr, &wanted, &found);
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, freeaddrinfo);
  std::array<char, NI_MAXHOST> text{};
  if (failure == 0) {
    failure = getnameinfo(found->ai_addr, found->ai_addrlen, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  }
  if (failure != 0) {
    throw InputError(fmt::format("'{}' is not an address or a known name: {}", host, gai_strerror(failure)));
  }
  return text.data();
}

bool is_loopback_address(const std::string& address) {
  in_addr number{};
  return address == "::1" ||
         (inet_pton(AF_INET, address.c_str(), &number) == 1 && ntohl(number.s_addr) >> 24 == IN_LOOPBACKNET);
}

bool is_wildcard_address(const std::string& address) { return address == "0.0.0.0" || address == "::"; }

std::string url_host(const std::string& host) {
  return host.find(':') == std::string::npos || host.starts_with('[') ? host : '[' + host + ']';
}

std::string machine_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

std::string tunnel_command(const std::string& address, int port) {
  const passwd* const user = getpwuid(getuid());  // A container's user may have no name.
  return fmt::format("ssh -L {0}:{1}:{0} {2}{3}", port, is_wildcard_address(address) ? "127.0.0.1" : url_host(address),
                     user != nullptr ? std::string(user->pw_name) + '@' : "", machine_name());
}

}  // namespace wl

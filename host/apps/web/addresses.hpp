// Numeric addresses and the names of this machine.
#pragma once

#include <string>

namespace wl {

/// The numeric address for the value of `--host`, which may be a name. Throws InputError.
std::string numeric_address(const std::string& host);

/// Of a numeric address. Anything else is neither.
bool is_loopback_address(const std::string& address);
bool is_wildcard_address(const std::string& address);

/// A name or an address as a URL has it: IPv6 goes in brackets.
std::string url_host(const std::string& host);

std::string machine_name();

/// The command that makes `address`:`port` of this machine that port of the machine where it is typed.
std::string tunnel_command(const std::string& address, int port);

}  // namespace wl

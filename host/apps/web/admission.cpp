#include "host/apps/web/admission.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "host/apps/web/addresses.hpp"
#include "host/apps/web/page_files.hpp"
#include "host/base/error.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace {

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw RunError(fmt::format("cannot draw a random token: {}", std::strerror(errno)));
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// Its time does not tell how much of `given` is right.
bool is_token(std::string_view given, std::string_view token) {
  if (given.size() != token.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < token.size(); ++i) difference |= given[i] ^ token[i];
  return difference == 0;
}

/// In a list such as "a=1&b=2".
std::optional<std::string_view> listed_value(std::string_view list, char separator, std::string_view name) {
  while (!list.empty()) {
    const std::string_view item = text::trim(text::take_while(list, [&](char c) { return c != separator; }));
    if (item.starts_with(name) && item.substr(name.size()).starts_with('=')) return item.substr(name.size() + 1);
    if (!list.empty()) list.remove_prefix(1);
  }
  return std::nullopt;
}

std::string lower_case_host(std::string host) {
  std::ranges::transform(host, host.begin(), text::lower);
  return host;
}

struct HostAndPort {
  std::string name;  ///< As in a URL.
  std::string port;
};

HostAndPort split_host(const std::string& host) {
  const std::size_t colon = host.find_last_not_of("0123456789");
  if (colon == std::string::npos || host[colon] != ':') return {host, "80"};
  return {host.substr(0, colon), host.substr(colon + 1)};
}

/// `host` is where the page may open its WebSocket, since Safari does not count that as 'self'.
WebAnswer typed_answer(unsigned status, std::string_view type, std::string_view body, std::string_view host = {}) {
  // A policy cannot name an IPv6 address.
  const std::string socket = host.empty() || host.starts_with('[') ? "" : fmt::format(" ws://{}", host);
  return {status,
          {{"Content-Type", fmt::format("{}; charset=utf-8", type)},
           {"Content-Security-Policy",
            fmt::format("default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
                        "connect-src 'self'{}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
                        socket)},
           {"Cache-Control", "no-store"},
           {"Cross-Origin-Resource-Policy", "same-origin"},
           {"Referrer-Policy", "same-origin"},
           {"X-Content-Type-Options", "nosniff"},
           {"X-Frame-Options", "DENY"}},
          std::string(body)};
}

std::string_view media_type(std::string_view name) {
  if (name.ends_with(".html")) return "text/html";
  if (name.ends_with(".css")) return "text/css";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/javascript";
}

WebAnswer page_answer(std::string_view path, std::string_view host) {
  if (path == "/") path = "/index.html";
  for (const PageFile& file : page_files()) {
    if (path.starts_with('/') && path.substr(1) == file.name) {
      return typed_answer(200, media_type(file.name), file.bytes, host);
    }
  }
  return web_refusal(404, "There is no such page.");
}

}  // namespace

WebAnswer web_refusal(unsigned status, std::string_view reason) {
  return typed_answer(status, "text/plain", fmt::format("{}\n", reason));
}

Admission::Admission(std::vector<std::string> names, bool editable, const ServerLimits& limits)
    : names_(std::move(names)), watcher_token_(random_token()), limits_(limits) {
  if (editable) editor_token_ = random_token();
  for (std::string& name : names_) name = lower_case_host(url_host(name));
}

// A site that points its own name at this machine would otherwise be the page's origin. The port is left open, since a
// tunnel changes it.
bool Admission::is_own_name(const std::string& name, const std::string& arrived_at) const {
  return name == "localhost" || name == "[::1]" || is_loopback_address(name) || name == url_host(arrived_at) ||
         std::ranges::find(names_, name) != names_.end();
}

WebAnswer Admission::admit_client(bool may_edit, int clients) const {
  const int most = limits_.clients - (editor_token_ && !may_edit ? limits_.clients_kept_for_editors : 0);
  if (clients < most) return {.status = WebAnswer::kUpgrade, .may_edit = may_edit};
  return web_refusal(503, fmt::format("There are already {} clients. Close a page, and try again.", clients));
}

WebAnswer Admission::answer(const WebRequest& request, int clients) const {
  const std::string host = lower_case_host(request.host);
  const auto [name, port] = split_host(host);
  if (!is_own_name(name, request.arrived_at)) {
    return web_refusal(403, "The Host is not this server's. Use the address that warplife printed, or its --host.");
  }
  // A browser sends the cookie with the requests of a page on any port of the host, so the port counts here.
  if (request.origin && lower_case_host(*request.origin) != "http://" + host) {
    return web_refusal(403, "The Origin is not this server's.");
  }

  std::string_view query = request.target;
  const std::string_view path = text::take_while(query, [](char c) { return c != '?'; });
  text::take(query, "?");
  // The servers on one host share its cookies, and a browser tells them apart by port.
  const std::string cookie = "warplife_" + port;
  const std::optional<std::string_view> given = listed_value(query, '&', "token");
  const std::string_view token = given ? *given : listed_value(request.cookies, ';', cookie).value_or("");
  const bool may_edit = editor_token_ && is_token(token, *editor_token_);
  if (!may_edit && !is_token(token, watcher_token_)) {
    return web_refusal(403, "Open the address that warplife printed, with its token. Each start has a new one.");
  }

  if (request.method != "GET" && request.method != "HEAD") {
    WebAnswer refusal = web_refusal(405, "Only GET and HEAD are allowed.");
    refusal.headers.emplace_back("Allow", "GET, HEAD");
    return refusal;
  }
  if (path == "/ws")
    return request.upgrade ? admit_client(may_edit, clients) : web_refusal(400, "This is a WebSocket.");
  WebAnswer page = page_answer(path, host);
  if (given)
    page.headers.emplace_back("Set-Cookie", fmt::format("{}={}; Path=/; HttpOnly; SameSite=Strict", cookie, token));
  return page;
}

}  // namespace wl

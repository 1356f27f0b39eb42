#include "host/services/session/user_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>

#include "host/base/error.hpp"

namespace wl {
namespace {

std::filesystem::path xdg_place(const char* variable, const char* within_home, const char* name) {
  const char* const base = std::getenv(variable);
  if (base != nullptr && *base == '/') return std::filesystem::path(base) / "warplife" / name;
  const char* const home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return std::filesystem::path(home) / within_home / "warplife" / name;
  return {};
}

}  // namespace

UserFiles UserFiles::from_environment() {
  return {.settings = xdg_place("XDG_CONFIG_HOME", ".config", "viewer.json"),
          .parts = xdg_place("XDG_DATA_HOME", ".local/share", "parts"),
          .recovery = xdg_place("XDG_STATE_HOME", ".local/state", "recovery")};
}

void make_private_folder(const std::filesystem::path& folder) {
  std::filesystem::path made;
  for (const std::filesystem::path& name : folder) {
    made /= name;
    if (::mkdir(made.c_str(), S_IRWXU) == 0 || errno == EEXIST) continue;
    throw RunError(fmt::format("cannot make the folder {}: {}", made.string(), std::generic_category().message(errno)));
  }
}

}  // namespace wl

// What the viewer remembers from one start to the next.
#pragma once

#include <cstddef>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

namespace wl {

struct Settings {
  static constexpr std::size_t kMostRecentFiles = 20;

  std::string theme;                      ///< Empty for the default.
  std::optional<glm::ivec2> window_size;  ///< When it is not fullscreen, in the desktop's units.
  bool fullscreen = true;
  std::string author;  ///< The name that the user has said is theirs.
  std::string folder;  ///< Where a file was last opened or saved. Absolute; empty if none has been.
  /// Absolute, and the latest first. They may no longer exist.
  std::vector<std::string> recent_files;

  /// `path` has just been opened or saved.
  void note_file(const std::string& path);

  friend bool operator==(const Settings&, const Settings&) = default;
};

}  // namespace wl

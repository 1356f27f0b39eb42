#pragma once

#include <filesystem>

namespace wl {

/// Where the viewer keeps things from one start to the next. Nothing is kept where a path is empty.
struct UserFiles {
  std::filesystem::path settings;  ///< A file.
  std::filesystem::path parts;     ///< A folder.
  std::filesystem::path recovery;  ///< A folder.

  /// The places that the XDG Base Directory Specification gives. They need not exist yet.
  static UserFiles from_environment();
};

/// Makes `folder` and its missing parents, for the user's eyes only. Throws RunError.
void make_private_folder(const std::filesystem::path& folder);

}  // namespace wl

// The copies of one viewer's unsaved tabs, on disk. docs/viewer.md has the format.
#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "host/model/pattern/pattern.hpp"

namespace wl {

/// What a copy says of its tab, besides the pattern. As in DocumentState.
struct TabOrigin {
  std::string name;
  std::string source_path;
  std::string saved_path;
};

/// Replaces `file` whole or not at all. Throws RunError, and Interrupted once a stop is requested.
void write_recovery_copy(const std::filesystem::path& file, const Pattern& pattern, const TabOrigin& origin,
                         const std::stop_token& stop);
/// Throws InputError.
TabOrigin read_tab_origin(const std::filesystem::path& file);

/// A folder of copies, which is locked for as long as this lives. The system drops the lock however the process ends,
/// so a folder that can be locked is one that a crash has left.
class RecoveryFolder {
 public:
  /// Makes a new one. Throws RunError.
  static std::unique_ptr<RecoveryFolder> make(const std::filesystem::path& path);
  /// Takes those in `root` that hold copies and that no viewer has.
  static std::vector<std::shared_ptr<RecoveryFolder>> take_abandoned(const std::filesystem::path& root);

  /// Removes the folder unless it holds copies.
  ~RecoveryFolder();
  RecoveryFolder(const RecoveryFolder&) = delete;
  RecoveryFolder& operator=(const RecoveryFolder&) = delete;

  /// In the order of their tabs.
  [[nodiscard]] std::vector<std::filesystem::path> copies() const;

 private:
  RecoveryFolder(std::filesystem::path path, int lock) : path_(std::move(path)), lock_(lock) {}
  /// Null if it cannot be locked.
  static std::unique_ptr<RecoveryFolder> lock(const std::filesystem::path& path, int open_flags);

  std::filesystem::path path_;
  int lock_;  // A file descriptor.
};

}  // namespace wl

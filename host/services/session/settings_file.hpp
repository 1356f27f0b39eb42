// The settings on disk. docs/viewer.md has the format.
#pragma once

#include <filesystem>

#include "host/services/session/desktop.hpp"
#include "host/services/session/file_worker.hpp"
#include "host/services/session/notices.hpp"
#include "host/services/session/settings.hpp"

namespace wl {

/// Whatever is missing or damaged has its default.
Settings read_settings(const std::filesystem::path& file);

/// Stores what differs between `before` and `after`, and leaves the rest of the file as it is: another viewer may have
/// changed it, or a later release. Throws RunError.
void store_settings(const std::filesystem::path& file, const Settings& before, const Settings& after);

/// Settings whose changes are stored in the background. For the main thread.
class StoredSettings {
 public:
  /// With no `file`, they start as the defaults and are stored nowhere.
  StoredSettings(std::filesystem::path file, Desktop& desktop, Notices& notices);

  Settings& values() { return values_; }
  void tick();
  /// Returns once every change is stored.
  void finish();

 private:
  void store();

  std::filesystem::path file_;
  Settings values_;
  Settings stored_;
  bool warned_ = false;
  FileWorker worker_;
};

}  // namespace wl

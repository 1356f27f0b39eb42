#include "host/services/session/settings.hpp"

#include <filesystem>

namespace wl {

void Settings::note_file(const std::string& path) {
  std::error_code no_current_folder;
  const std::filesystem::path file = std::filesystem::absolute(path, no_current_folder).lexically_normal();
  if (file.empty()) return;
  folder = file.parent_path().string();
  std::erase(recent_files, file.string());
  recent_files.insert(recent_files.begin(), file.string());
  if (recent_files.size() > kMostRecentFiles) recent_files.resize(kMostRecentFiles);
}

}  // namespace wl

#pragma once

#include <functional>
#include <map>
#include <stop_token>

#include "host/services/session/file_preview.hpp"
#include "host/services/session/file_worker.hpp"

namespace wl {

/// Makes the previews of the files that are on the screen, in the background, and keeps the latest. For the main
/// thread.
class Previews {
 public:
  /// `wake` is called, on another thread, when there is something to `collect`.
  explicit Previews(std::function<void()> wake);
  ~Previews() { want({}); }

  /// Drops every preview, since the files may have changed.
  void reset(std::vector<std::string> rule_folders = {});
  /// Those that have not been asked for yet are made in order. Any other that is being made is given up.
  void want(std::vector<std::string> files);
  /// Returns whether any has come.
  bool collect() { return worker_.collect(); }
  /// Null until it has been collected.
  [[nodiscard]] const FilePreview* find(const std::string& file) const;

 private:
  void make(const std::string& file);

  std::vector<std::string> rule_folders_;
  std::vector<std::string> wanted_;
  std::map<std::string, std::stop_source> making_;
  std::map<std::string, FilePreview> kept_;
  FileWorker worker_;
};

}  // namespace wl

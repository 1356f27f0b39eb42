#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "host/services/session/file_preview.hpp"

namespace wl {

/// Makes the previews of the files that are on the screen, on a thread of its own, and keeps the latest. For the main
/// thread.
class Previews {
 public:
  /// `wake` is called, on the other thread, when there is something to `collect`.
  explicit Previews(std::function<void()> wake) : wake_(std::move(wake)) {}
  ~Previews() { want({}); }

  /// Drops every preview, since the files may have changed.
  void reset(std::vector<std::string> rule_folders = {});
  /// These are made in order. Any other that is being made is given up.
  void want(std::vector<std::string> files);
  /// Returns whether any has come.
  bool collect();
  /// Null until it has been collected.
  [[nodiscard]] const FilePreview* find(const std::string& file) const;

 private:
  void serve(const std::stop_token& closing);

  std::function<void()> wake_;
  std::vector<std::string> wanted_;
  std::map<std::string, FilePreview> kept_;

  std::mutex mutex_;  // Guards all below.
  std::condition_variable_any asked_;
  std::vector<std::string> rule_folders_;
  std::vector<std::string> to_make_;  // The next is last.
  std::string making_;
  std::stop_source stop_making_;
  std::map<std::string, FilePreview> made_;
  std::jthread thread_;  // Started when it is first needed.
};

}  // namespace wl

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace wl {

/// A file that grows while a job goes on, so that it can be watched and outlives a crash. A failure throws RunError.
class AppendFile {
 public:
  /// Opens and locks the file, and leaves it as it is. "-" is standard output. Throws InputError if it is in use.
  explicit AppendFile(std::string path);
  ~AppendFile();
  AppendFile(const AppendFile&) = delete;
  AppendFile& operator=(const AppendFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Whether it is a regular file, opened by its name. `cut_to` and `synchronise` leave any other alone.
  [[nodiscard]] bool resumable() const { return resumable_; }

  /// Keeps `text` until `flush`.
  void append(std::string_view text) { pending_ += text; }
  /// All that was appended since the last `flush` that succeeded.
  [[nodiscard]] const std::string& pending() const { return pending_; }
  void flush();

  void cut_to(std::size_t bytes);
  /// Puts what has been flushed on the disk.
  void synchronise();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  int descriptor_ = -1;
  bool resumable_ = false;
  std::string pending_;
  std::size_t sent_ = 0;  // How much of that a failed flush wrote.
};

}  // namespace wl

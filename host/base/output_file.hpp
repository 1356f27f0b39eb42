#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace wl {

/// The open descriptor that "-" or a path such as /dev/stdout stands for. Opening it anew would lose its position.
std::optional<int> named_descriptor(std::string_view path);

/// A file that is written whole or not at all, and is on the disk once `commit` returns.
///
/// The bytes go to a temporary file beside the target, which `commit` renames over it. An existing file keeps its
/// permissions, and a symbolic link is followed. What cannot be replaced is written directly: "-" (standard output),
/// /dev/stdout and its kin, pipes and devices. Every failure throws RunError with the path and the cause.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  /// Discards what was not committed.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Throws what opening `path` would, and changes nothing: for a check before hours of work.
  static void check_writable(const std::string& path);

  /// The file that writing `path` would replace, with links followed. Empty where the bytes are written directly.
  static std::string replaced_file(const std::string& path);

  /// Small writes are gathered.
  void write(std::string_view bytes);
  void write(const void* bytes, std::size_t size) { write({static_cast<const char*>(bytes), size}); }

  /// Gives the temporary file a name by which other processes can write to it, and returns that; or nothing, where the
  /// bytes are written directly. Removes what killed writers of the same target have left.
  std::string share();

  /// Waits until the bytes are on the disk, which is the slow part of `commit`. They can still be discarded.
  void flush();

  /// Call it once, after the last write.
  void commit();

 private:
  void open_temporary();
  void name_temporary(const std::string& name);
  void send(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string path_;       // As the user gave it.
  std::string target_;     // With links followed. Empty where the bytes are written directly.
  std::string temporary_;  // Empty while the temporary file has no name.
  std::string gathered_;
  int descriptor_ = -1;
};

}  // namespace wl

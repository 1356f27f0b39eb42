#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "host/apps/cli/append_file.hpp"
#include "host/services/search/search_checkpoint.hpp"

namespace wl {

/// The file of `search --by-soup`. A write that fails throws RunError.
class BySoupFile {
 public:
  /// Opens the file as AppendFile does.
  explicit BySoupFile(std::string path) : file_(std::move(path)) {}

  // Call one of these two before adding lines.

  void start_anew();
  /// Cuts the file back to `saved` and returns true; or starts anew, if it holds nothing. Throws InputError for a file
  /// that holds something else.
  bool resume(const FilePrefix& saved);

  void add(std::string_view lines);
  /// What has been written, once all of it is on the disk.
  FilePrefix synchronise();

 private:
  void cut_to(const FilePrefix& prefix);

  AppendFile file_;
  FilePrefix written_;
};

}  // namespace wl

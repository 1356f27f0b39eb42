// Looking into a pattern file without opening it, at a cost that is bounded whatever the file holds.
#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "host/model/pattern/pattern.hpp"
#include "host/services/session/thumbnail.hpp"

namespace wl {

/// The title, the author and the comments in the first 64 KiB of the pattern's text, which may be gzipped or in an
/// archive. The cells are not parsed. A file that cannot be read has none.
Notes skim_notes(const std::filesystem::path& file);

struct FilePreview {
  std::shared_ptr<const Thumbnail> thumbnail;  ///< Null if there is a `problem`.
  std::string rule;                            ///< With its grid.
  std::string problem;
  bool too_large = false;  ///< Whether that is the only problem, so that the file may still open.
};

/// `rule_folders` are those of `--rule-dir`. Throws only Interrupted, once a stop is requested.
FilePreview preview_file(const std::filesystem::path& file, const std::vector<std::string>& rule_folders,
                         const std::stop_token& stop = {});

}  // namespace wl

// What the Open and Save dialogs know of the file system.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace wl {

struct FolderEntry {
  std::string name;
  bool folder = false;
  bool link = false;
};

/// Folders first, then by name whatever its case. Hidden entries are left out, and so is whatever is
/// neither a folder nor an ordinary file, such as a pipe or a link that leads nowhere.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder);

/// The path that a user means by `typed`: absolute, from the home folder after "~/", or else within `folder`.
std::filesystem::path typed_path(const std::filesystem::path& folder, const std::string& typed);

/// Whether the name ends in ".rule", in any case.
bool is_rule_file_name(const std::filesystem::path& file);

/// Whether the name has an ending that patterns are commonly saved or packed under.
bool is_pattern_file_name(const std::filesystem::path& file);

/// A pattern file, and its place among those of its folder.
struct SiblingFile {
  std::filesystem::path path;
  std::size_t number = 0;  ///< From 1.
  std::size_t count = 0;
};

/// The pattern file that `list_folder` has after `file`, or before it. `file` need not exist. Absent at the end.
std::optional<SiblingFile> sibling_file(const std::filesystem::path& file, bool after);

/// The patterns that came with Golly, if it is installed.
std::optional<std::filesystem::path> golly_patterns_folder();

/// The name to offer on saving: that of the pattern's `file`, or with no file one made from its `title`.
std::string suggested_file_name(const std::filesystem::path& file, const std::string& title);

}  // namespace wl

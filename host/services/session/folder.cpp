#include "host/services/session/folder.hpp"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "host/io/formats/file_kind.hpp"
#include "host/io/rules/rule_search.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace {

bool is_listed_before(const std::string& a, const std::string& b) {
  const int order = strcasecmp(a.c_str(), b.c_str());
  return order != 0 ? order < 0 : a < b;
}

}  // namespace

std::vector<FolderEntry> list_folder(const std::filesystem::path& folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    std::error_code unreadable;
    std::string name = at->path().filename().string();
    if (name.starts_with('.')) continue;
    const bool is_folder = at->is_directory(unreadable);
    if (is_folder || at->is_regular_file(unreadable)) {
      entries.push_back({std::move(name), is_folder, at->is_symlink(unreadable)});
    }
  }
  std::ranges::sort(entries, [](const FolderEntry& a, const FolderEntry& b) {
    return a.folder != b.folder ? a.folder : is_listed_before(a.name, b.name);
  });
  return entries;
}

std::filesystem::path typed_path(const std::filesystem::path& folder, const std::string& typed) {
  const char* home = std::getenv("HOME");
  const bool from_home = home != nullptr && (typed == "~" || typed.starts_with("~/"));
  const std::filesystem::path path = (folder / (from_home ? home + typed.substr(1) : typed)).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

bool is_rule_file_name(const std::filesystem::path& file) { return strcasecmp(file.extension().c_str(), ".rule") == 0; }

bool is_pattern_file_name(const std::filesystem::path& file) {
  const std::string whole = file.filename().string();
  std::string_view name = whole;
  if (text::ends_with_any_case(name, ".gz")) name.remove_suffix(3);
  if (name.find('.') == std::string_view::npos) return false;
  return names_a_format(name) || text::ends_with_any_case(name, ".mcl") || text::ends_with_any_case(name, ".zip");
}

std::optional<SiblingFile> sibling_file(const std::filesystem::path& file, bool after) {
  std::vector<FolderEntry> files = list_folder(file.parent_path());
  std::erase_if(files, [](const FolderEntry& entry) { return entry.folder || !is_pattern_file_name(entry.name); });
  const auto same = std::ranges::equal_range(files, file.filename().string(), is_listed_before, &FolderEntry::name);
  if (after ? same.end() == files.end() : same.begin() == files.begin()) return std::nullopt;
  const auto sibling = after ? same.end() : same.begin() - 1;
  return {{file.parent_path() / sibling->name, static_cast<std::size_t>(sibling - files.begin()) + 1, files.size()}};
}

std::optional<std::filesystem::path> golly_patterns_folder() {
  for (const std::filesystem::path golly : installed_golly_folders()) {
    if (std::error_code absent; std::filesystem::is_directory(golly / "Patterns", absent)) return golly / "Patterns";
  }
  return std::nullopt;
}

std::string suggested_file_name(const std::filesystem::path& file, const std::string& title) {
  if (!file.empty()) {
    const std::string name = file.filename().string();
    return names_a_format(name) ? name : file.stem().string() + ".rle";
  }
  constexpr std::size_t kLongest = 60;
  std::string stem;
  for (const unsigned char letter : title.substr(0, std::min(title.find('.'), kLongest))) {
    if (letter < 128 && std::isalnum(letter) != 0) {
      stem += static_cast<char>(std::tolower(letter));
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  return (stem.empty() ? "pattern" : stem) + ".rle";
}

}  // namespace wl

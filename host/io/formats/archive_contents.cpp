#include "host/io/formats/archive_contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <initializer_list>

#include "host/base/memory.hpp"
#include "host/io/formats/encoding.hpp"
#include "host/model/rules/rule_file.hpp"
#include "host/model/rules/text.hpp"

namespace wl::formats {
namespace {

using ArchivedFiles = std::vector<const ZipArchive::Entry*>;

enum class ArchivedKind : std::uint8_t { Pattern, Text, Rule, Script, Other };

ArchivedKind archived_kind(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name.starts_with('.') || path.starts_with("__MACOSX/")) return ArchivedKind::Other;
  if (text::ends_with_any_case(path, ".gz")) path.remove_suffix(3);
  const auto ends_in = [path](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [path](std::string_view end) { return text::ends_with_any_case(path, end); });
  };
  if (ends_in({".rle", ".mc", ".mcl", ".cells", ".lif", ".life", ".lif105", ".lif106", ".l", ".wlife", ".npy", ".pbm"}))
    return ArchivedKind::Pattern;
  if (ends_in({".rule", ".table", ".tree"})) return ArchivedKind::Rule;
  if (ends_in({".lua", ".py", ".pl"})) return ArchivedKind::Script;
  const bool text = ends_in({".txt"}) || name.find('.') == std::string_view::npos;
  return text && !text::starts_with_any_case(name, "readme") ? ArchivedKind::Text : ArchivedKind::Other;
}

ArchivedFiles archived_files(const ZipArchive& archive, ArchivedKind kind) {
  ArchivedFiles files;
  for (const ZipArchive::Entry& entry : archive.entries()) {
    if (archived_kind(entry.path) == kind) files.push_back(&entry);
  }
  return files;
}

std::string listed_paths(const ArchivedFiles& files) {
  constexpr std::size_t kMostListed = 12;
  constexpr std::size_t kLongestPath = 200;
  std::string list;
  for (std::size_t i = 0; i < std::min(files.size(), kMostListed); ++i) {
    list += fmt::format("{}'{}'", i == 0 ? "" : ", ", printable_line(files[i]->path.substr(0, kLongestPath)));
  }
  return files.size() > kMostListed ? fmt::format("{} and {} more", list, files.size() - kMostListed) : list;
}

}  // namespace

const ZipArchive::Entry& archived_pattern(const ZipArchive& archive, std::string_view wanted,
                                          input::Reporter& reporter) {
  ArchivedFiles patterns = archived_files(archive, ArchivedKind::Pattern);
  if (patterns.empty()) patterns = archived_files(archive, ArchivedKind::Text);
  if (!wanted.empty()) {
    const auto found = std::ranges::find(archive.entries(), wanted, &ZipArchive::Entry::path);
    if (found != archive.entries().end()) return *found;
    throw InputError(fmt::format("the zip archive has no file '{}'{}{}", printable_line(wanted),
                                 patterns.empty() ? "" : "; it has ", listed_paths(patterns)));
  }
  const ArchivedFiles scripts = archived_files(archive, ArchivedKind::Script);
  if (patterns.empty()) {
    throw InputError(!scripts.empty() ? "the zip archive holds a script and no pattern, and warplife runs no scripts; "
                                        "run it in Golly, and save the pattern that it makes"
                     : !archived_files(archive, ArchivedKind::Rule).empty()
                         ? "the zip archive holds rules and no pattern; unpack it, and name its folder with --rule-dir"
                         : "the zip archive holds no pattern");
  }
  const auto first =
      std::ranges::min_element(patterns, {}, [](const auto* file) { return std::ranges::count(file->path, '/'); });
  const ZipArchive::Entry& chosen = **first;
  patterns.erase(first);
  if (!patterns.empty()) {
    reporter.warn(fmt::format("it holds {} patterns, and only {} is read; for another, add a slash and its name: {}",
                              patterns.size() + 1, listed_paths({&chosen}), listed_paths(patterns)));
  }
  if (!scripts.empty()) reporter.warn(fmt::format("its scripts are not run: {}", listed_paths(scripts)));
  return chosen;
}

std::vector<RuleSearch::Embedded> archived_rules(ZipArchive& archive, const ZipArchive::Entry& pattern,
                                                 std::string_view source) {
  constexpr std::size_t kMostBytes = 4 * kMaxRuleFileBytes;
  ArchivedFiles files = archived_files(archive, ArchivedKind::Rule);
  const std::filesystem::path folder = std::filesystem::path(pattern.path).parent_path();
  std::ranges::stable_partition(
      files, [&](const auto* file) { return std::filesystem::path(file->path).parent_path() == folder; });
  std::vector<RuleSearch::Embedded> rules;
  std::size_t room = kMostBytes;
  for (const ZipArchive::Entry* file : files) {
    std::string text(archive.open(*file)->peek(room + 1));
    if (text.size() > room) {
      throw LimitError(fmt::format("its rule files unpack to more than {}; unpack it, and open the pattern itself",
                                   format_bytes(kMostBytes)));
    }
    room -= text.size();
    std::filesystem::path name = file->path;
    if (text::ends_with_any_case(file->path, ".gz")) name.replace_extension();
    rules.push_back(
        {name.stem().string(), {std::move(text), fmt::format("{}/{}", source, printable_line(file->path))}});
  }
  return rules;
}

}  // namespace wl::formats

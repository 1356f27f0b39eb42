#include "host/io/formats/file_kind.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "host/base/error.hpp"
#include "host/io/formats/encoding.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace {

struct FileEnding {
  std::string_view text;
  FileKind kind;
  std::optional<Format> format;
};

/// The first that fits counts.
constexpr auto kFileEndings = std::to_array<FileEnding>({
    {".rle", FileKind::Pattern, Format::Rle},
    {".cells", FileKind::Pattern, Format::Plaintext},
    {".txt", FileKind::Pattern, Format::Plaintext},
    {"_106.lif", FileKind::Pattern, Format::Life106},  // As LifeWiki names them.
    {".lif106", FileKind::Pattern, Format::Life106},
    {".lif105", FileKind::Pattern, Format::Life105},
    {".lif", FileKind::Pattern, Format::Life105},
    {".life", FileKind::Pattern, Format::Life105},
    {".mc", FileKind::Pattern, Format::Macrocell},
    {".npy", FileKind::Pattern, Format::Npy},
    {".pbm", FileKind::Pattern, Format::Pbm},
    {".wlife", FileKind::Checkpoint, std::nullopt},
    {".png", FileKind::Png, std::nullopt},
    {".svg", FileKind::Svg, std::nullopt},
    {".gif", FileKind::Gif, std::nullopt},
    {".mp4", FileKind::Mp4, std::nullopt},
});

const FileEnding* find_file_ending(std::string_view path) {
  for (const FileEnding& ending : kFileEndings) {
    if (text::ends_with_any_case(path, ending.text)) return &ending;
  }
  return nullptr;
}

std::optional<PatternFileType> find_pattern_file_type(std::string_view path) {
  constexpr std::string_view kGzip = ".gz";
  const bool gzipped = text::ends_with_any_case(path, kGzip);
  if (gzipped) path.remove_suffix(kGzip.size());
  const FileEnding* ending = find_file_ending(path);
  if (ending != nullptr && (ending->format || ending->kind == FileKind::Checkpoint)) return {{ending->format, gzipped}};
  if (!std::filesystem::path(path).has_extension()) return {{Format::Rle, gzipped}};
  return std::nullopt;
}

}  // namespace

FileKind file_kind(std::string_view path) {
  const FileEnding* ending = find_file_ending(path);
  return ending != nullptr ? ending->kind : FileKind::Pattern;
}

bool names_picture(std::string_view path) {
  return file_kind(path) == FileKind::Png || file_kind(path) == FileKind::Svg;
}

bool names_film(std::string_view path) { return file_kind(path) == FileKind::Gif || file_kind(path) == FileKind::Mp4; }

bool names_cells(std::string_view path) {
  const std::optional<PatternFileType> type = find_pattern_file_type(path);
  return type && type->format;
}

bool names_array(std::string_view path) {
  const std::optional<PatternFileType> type = find_pattern_file_type(path);
  return type && (type->format == Format::Npy || type->format == Format::Pbm);
}

PatternFileType pattern_file_type(std::string_view path) {
  if (const std::optional<PatternFileType> type = find_pattern_file_type(path)) return *type;
  throw InputError(
      fmt::format("{}: the extension names no format; use .rle, .cells, .lif, .lif106, .mc, .npy, .pbm or .wlife, and "
                  "add .gz to compress; a picture is .png or .svg",
                  formats::printable_line(path)));
}

bool names_a_format(std::string_view path) { return find_pattern_file_type(path).has_value(); }

}  // namespace wl

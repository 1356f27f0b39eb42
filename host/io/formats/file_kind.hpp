// What a file that is to be written holds, by the ending of its name, in any case. Reading goes by the contents.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace wl {

enum class FileKind : std::uint8_t { Pattern, Checkpoint, Png, Svg, Gif, Mp4 };

/// Pattern for any other ending, and for whatever is gzipped: all that only `save_pattern` can write or refuse.
FileKind file_kind(std::string_view path);

/// Whether the file is a picture of one generation, or a film of a run.
bool names_picture(std::string_view path);
bool names_film(std::string_view path);

enum class Format : std::uint8_t { Rle, Plaintext, Life105, Life106, Macrocell, Npy, Pbm };

/// Whether the file is a pattern in a known format, and no checkpoint.
bool names_cells(std::string_view path);

/// Whether the file spells out a rectangle of cells: .npy or .pbm, gzipped or not.
bool names_array(std::string_view path);

struct PatternFileType {
  std::optional<Format> format;  ///< Absent for a checkpoint.
  bool gzipped = false;
};

/// How `save_pattern` writes the file. A name with no extension is RLE. Throws InputError.
PatternFileType pattern_file_type(std::string_view path);

/// Whether `pattern_file_type` accepts `path`.
bool names_a_format(std::string_view path);

}  // namespace wl

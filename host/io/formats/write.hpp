// Writing patterns. The cells are streamed from their source, with no second copy.
#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "host/io/formats/file_kind.hpp"
#include "host/io/formats/warn.hpp"
#include "host/model/pattern/pattern.hpp"

namespace wl {

/// Writes the file whole or not at all, in the format that its extension names; "-" is RLE on standard output.
/// Warns of what the format cannot keep. Throws InputError (extension, states), LimitError (size), RunError (writing)
/// and Interrupted (`stop`). Only the cells within `crop` are written, unless the file is a checkpoint.
void save_pattern(const std::string& path, const Pattern& pattern, const Warn& warn = {},
                  const std::stop_token& stop = {}, const std::optional<BigRect>& crop = std::nullopt);

/// The warning for a pattern that came from a file with History or Super marks. `save_pattern` gives it by itself.
void warn_of_lost_marks(const std::string& path, const Notes& notes, const Warn& warn);

/// Throws what `save_pattern` would for this path, so that a long run need not end in that. Changes nothing.
void check_pattern_path(const std::string& path);

/// Throws the InputError that `save_pattern` would if the format of this path cannot hold the states of `rule`.
void check_pattern_rule(const std::string& path, const Rule& rule);

/// Throws the LimitError that `save_pattern` would for any pattern with this grid and bounding box.
void check_pattern_size(const std::string& path, const Grid& grid, const std::optional<BigRect>& box,
                        const std::optional<BigRect>& crop);

/// The bytes of a file in `format`, as for the clipboard. Throws InputError and LimitError.
std::string pattern_text(const Pattern& pattern, Format format = Format::Rle);

/// A file for another machine, a piece at a time, with the warnings of `save_pattern`. No folder is searched for its
/// rule, so an RLE holds any that is not built in. `sink` may throw, to end it.
void write_pattern(const std::function<void(std::string_view)>& sink, const Pattern& pattern, Format format,
                   const Warn& warn);

}  // namespace wl

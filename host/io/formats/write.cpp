#include "host/io/formats/write.hpp"

#include <fmt/core.h>

#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/io/checkpoint/checkpoint.hpp"
#include "host/io/formats/arrays.hpp"
#include "host/io/formats/cropping.hpp"
#include "host/io/formats/encoding.hpp"
#include "host/io/formats/npy.hpp"
#include "host/io/formats/pbm.hpp"
#include "host/io/formats/writers.hpp"
#include "host/io/rules/rule_search.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace formats {
namespace {

std::string output_name(const std::string& path) { return path == "-" ? "standard output" : printable_line(path); }

void warn_of_other_readers(const Pattern& pattern, const FlatCells& cells, Format format, const Warn& warn) {
  constexpr Rect kGollyRoom{INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
  if (format != Format::Plaintext && !cells.box.empty() &&
      (cells.moved || cells.box.clipped(kGollyRoom) != cells.box)) {
    warn("the pattern reaches beyond Golly's 32-bit coordinates; for Golly, save it as a macrocell (.mc) file");
  }
  if (format == Format::Plaintext && rule_string(pattern.rule, pattern.grid) != Rule().name()) {
    warn("plaintext holds the rule only as a comment, so other programs will take the pattern for B3/S23");
  }
  if (format != Format::Rle && pattern.generation != 0 && pattern.rule.alternates()) {
    warn("this format holds the generation only as a comment, and under this rule its parity matters");
  }
}

void warn_of_rule(const Pattern& pattern, Format format, bool rule_files, const Warn& warn) {
  if (pattern.boundary) {
    warn(
        "the boundary cells (state 6) are left out, so the pattern will run differently; to keep them, save it as a "
        "checkpoint (.wlife), or run it with --marks");
  }
  if (format == Format::Npy) {
    if (pattern.rule != Rule()) {
      warn(fmt::format("an array holds only the cells, so name the rule {} when you open it",
                       text::quote(pattern.rule.name())));
    }
  } else if (format != Format::Rle && !is_common_rule(pattern.rule, rule_files)) {
    warn(fmt::format("this format only names the rule, so keep {}.rule with it; RLE and .wlife hold the rule itself",
                     printable_line(pattern.rule.name())));
  }
  if (format == Format::Macrocell && pattern.rule.family() == RuleFamily::LargerThanLife) {
    warn("Golly reads no macrocell file under a Larger than Life rule; for Golly, save it as RLE");
  }
}

void require_room_for_states(Format format, const Rule& rule) {
  if (rule.shape().states == 2 || format == Format::Rle || format == Format::Macrocell || format == Format::Npy) return;
  throw InputError(
      fmt::format("this format holds only live and dead cells, and the rule {} has {} states; use .rle, .mc or .wlife",
                  text::quote(rule.name()), rule.shape().states));
}

void write_text(const TextSink& sink, Pattern pattern, Format format, const Warn& warn,
                const std::optional<BigRect>& crop, bool rule_files = true) {
  require_room_for_states(format, pattern.rule);
  TextOut out(sink);
  const std::shared_ptr<const CellSource> whole = pattern.cells;
  const bool array = format == Format::Npy || format == Format::Pbm;
  if (crop && !array) pattern.cells = cropped_cells(*whole, *crop);
  if (array) {
    const BigRect extent = crop ? *crop : array_extent(pattern.grid, whole->census().bounds);
    format == Format::Npy ? write_npy(out, pattern, extent) : write_pbm(out, pattern, extent);
  } else if (format == Format::Macrocell) {
    write_macrocell(out, pattern);
  } else {
    const FlatCells cells(pattern);
    if (format == Format::Rle) write_rle(out, pattern, cells, rule_files);
    if (format == Format::Plaintext) write_plaintext(out, pattern, cells);
    if (format == Format::Life105) write_life105(out, pattern, cells);
    if (format == Format::Life106) write_life106(out, pattern, cells);
    if (warn) warn_of_other_readers(pattern, cells, format, warn);
  }
  out.flush();
  if (warn) warn_of_rule(pattern, format, rule_files, warn);
}

}  // namespace
}  // namespace formats

void save_pattern(const std::string& path, const Pattern& whole, const Warn& warn, const std::stop_token& stop,
                  const std::optional<BigRect>& crop) {
  const StoppableCells cells(*whole.cells, stop);
  Pattern pattern = whole;
  pattern.cells = borrow_cells(cells);
  check_pattern_rule(path, pattern.rule);
  const PatternFileType kind = pattern_file_type(path);
  const std::string name = formats::output_name(path);
  const auto write = [&](const formats::TextSink& sink) {
    if (!kind.format) return write_checkpoint(pattern, sink);
    const Warn warn_by_name = [&](const std::string& cause) {
      if (warn) warn(fmt::format("{}: {}", name, cause));
    };
    formats::write_text(sink, pattern, *kind.format, warn_by_name, crop);
  };
  OutputFile file(path);
  const formats::TextSink to_file = [&](std::string_view bytes) {
    throw_if_stopped(stop);
    file.write(bytes);
  };
  try {
    kind.gzipped ? formats::write_gzipped(to_file, write) : write(to_file);
  } catch (const LimitError& cause) {
    throw LimitError(fmt::format("cannot write {}: {}", name, cause.what()));
  }
  if (stop.stop_possible()) file.flush();
  throw_if_stopped(stop);
  file.commit();
  warn_of_lost_marks(path, pattern.notes, warn);
}

void warn_of_lost_marks(const std::string& path, const Notes& notes, const Warn& warn) {
  if (!notes.had_marks || !warn) return;
  warn(fmt::format("{}: only the live cells are saved, without the History or Super marks of the file that was opened",
                   formats::output_name(path)));
}

void check_pattern_path(const std::string& path) {
  pattern_file_type(path);
  OutputFile::check_writable(path);
}

void check_pattern_rule(const std::string& path, const Rule& rule) {
  const std::optional<Format> format = pattern_file_type(path).format;
  try {
    if (format) formats::require_room_for_states(*format, rule);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot write {}: {}", formats::output_name(path), cause.what()));
  }
}

void check_pattern_size(const std::string& path, const Grid& grid, const std::optional<BigRect>& box,
                        const std::optional<BigRect>& crop) {
  const std::optional<Format> format = pattern_file_type(path).format;
  const std::optional<BigRect> live = box && crop ? common_part(*box, *crop) : box;
  try {
    if (format == Format::Plaintext && live) formats::check_plaintext_area(live->width * live->height);
    if (names_array(path)) {
      formats::check_array_size(crop.value_or(formats::array_extent(grid, box)), format == Format::Npy ? 8 : 1);
    }
  } catch (const LimitError& cause) {
    throw LimitError(fmt::format("cannot write {}: {}", formats::printable_line(path), cause.what()));
  }
}

std::string pattern_text(const Pattern& pattern, Format format) {
  std::string text;
  formats::write_text([&](std::string_view piece) { text += piece; }, pattern, format, {}, std::nullopt);
  return text;
}

void write_pattern(const formats::TextSink& sink, const Pattern& pattern, Format format, const Warn& warn) {
  formats::write_text(sink, pattern, format, warn, std::nullopt, false);
}

}  // namespace wl

#include "host/services/session/file_preview.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/io/formats/archive_contents.hpp"
#include "host/io/formats/encoding.hpp"
#include "host/io/formats/gzip.hpp"
#include "host/io/formats/notes.hpp"
#include "host/io/formats/read.hpp"
#include "host/io/input/grammar.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/session/job_runner.hpp"

namespace wl {
namespace {

constexpr std::size_t kMostPreviewedBytes = std::size_t{8} << 20;

/// The first `count` bytes of the pattern in `file`, once unpacked.
std::string unpacked_start(const std::filesystem::path& file, std::size_t count) {
  // Reading a pipe or a device could wait for ever. So could some files of /proc, which claim to be empty.
  if (!std::filesystem::is_regular_file(file)) throw InputError("it is not an ordinary file");
  if (std::filesystem::file_size(file) == 0) throw InputError("the file is empty");
  const input::Bytes bytes = formats::without_gzip(input::file_bytes(std::filesystem::absolute(file).string()));
  if (!formats::is_zip_archive(bytes->peek(4))) return std::string(bytes->peek(count));
  const std::string_view packed = bytes->peek(kMostPreviewedBytes);
  if (packed.size() == kMostPreviewedBytes) throw LimitError("the archive is too large");
  formats::ZipArchive archive{std::string(packed)};
  input::Reporter quiet("", {});
  return std::string(archive.open(formats::archived_pattern(archive, "", quiet))->peek(count));
}

/// Whether the line is a comment for people, and not a directive such as `#CXRLE Pos=0,0` or `#P 1 2`.
bool is_note_line(std::string_view line) {
  if (line.starts_with('!')) return !line.starts_with("!#");
  return line.size() > 1 && line[0] == '#' && input::is_one_of(line[1], "CcDNO ") && !line.starts_with("#CXRLE") &&
         !line.starts_with("#CCOLORS") && !line.starts_with("#COLORING");
}

}  // namespace

Notes skim_notes(const std::filesystem::path& file) {
  constexpr std::size_t kSkimmedBytes = std::size_t{64} << 10;
  std::string start;
  try {
    const std::string bytes = unpacked_start(file, kSkimmedBytes);
    start = formats::as_text(input::memory_bytes(bytes))->peek(kSkimmedBytes);
  } catch (const std::exception&) {
    return {};  // Its preview says why.
  }
  Notes notes;
  input::Reporter quiet("", {});
  formats::NoteCollector collector(notes, quiet);
  std::string_view rest = start;
  text::take(rest, "\xEF\xBB\xBF");
  bool in_rle = false;
  bool after_cells = false;  // Whatever follows the cells of RLE is a comment.
  while (!rest.empty()) {
    const std::string_view line = text::trim(text::take_while(rest, [](char c) { return c != '\n' && c != '\r'; }));
    rest = text::trim_left(rest);
    if (input::parse_rule_file_start(line)) break;
    if (after_cells || (is_note_line(line) && !(in_rle && line[0] == '!'))) {
      collector.add(line, true);
    } else if (in_rle) {
      after_cells = line.find('!') != std::string_view::npos;
    } else {
      in_rle = line.starts_with('x');
    }
  }
  return notes;
}

FilePreview preview_file(const std::filesystem::path& file, const std::vector<std::string>& rule_folders,
                         const std::stop_token& stop) {
  constexpr int kSide = 256;
  constexpr int kMostCellsToVisit = 100'000'000;
  const auto too_large = [] { return FilePreview{.problem = "too large for a preview", .too_large = true}; };
  try {
    if (unpacked_start(file, kMostPreviewedBytes).size() == kMostPreviewedBytes) return too_large();
    throw_if_stopped(stop);
    const Pattern pattern =
        open_pattern(std::filesystem::absolute(file).string(),
                     {.max_memory = std::uint64_t{128} << 20, .rule_search = {.folders = rule_folders, .marks = true}});
    if (!pattern.cells->tree() && pattern.cells->census().population > kMostCellsToVisit) return too_large();
    return {.thumbnail = std::make_shared<Thumbnail>(make_thumbnail(*pattern.cells, pattern.rule, kSide, stop)),
            .rule = rule_string(pattern.rule, pattern.grid)};
  } catch (const Interrupted&) {
    throw;
  } catch (const LimitError&) {
    return too_large();
  } catch (const std::exception&) {
    std::string problem = current_failure();
    // The list has the file's name already.
    const std::string folder = formats::printable_line((file.parent_path() / "").string());
    if (problem.starts_with(folder)) problem.erase(0, folder.size());
    return {.problem = std::move(problem)};
  }
}

}  // namespace wl

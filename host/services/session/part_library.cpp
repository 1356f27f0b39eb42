#include "host/services/session/part_library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/base/output_file.hpp"
#include "host/io/formats/encoding.hpp"
#include "host/io/formats/read.hpp"
#include "host/io/formats/write.hpp"
#include "host/model/pattern/stoppable_cells.hpp"
#include "host/model/rules/text.hpp"
#include "host/services/session/any_case.hpp"
#include "host/services/session/folder.hpp"
#include "host/services/session/readouts.hpp"
#include "host/services/session/user_files.hpp"

namespace wl {
namespace {

constexpr std::uint64_t kMostPartMemory = 64 << 20;

[[noreturn]] void refuse_large_part() {
  throw LimitError(fmt::format("a part can take {} as RLE; keep this one as an ordinary file",
                               format_bytes(PartLibrary::kMostFileBytes)));
}

std::vector<std::filesystem::path> part_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (!entry.folder && text::ends_with_any_case(entry.name, ".rle")) files.push_back(folder / entry.name);
  }
  return files;
}

Part read_part(const std::filesystem::path& file, const RuleSearch& rules, const std::stop_token& stop) {
  Part part{.name = formats::printable_line(file.stem().string()), .file = file};
  try {
    if (std::filesystem::file_size(file) > PartLibrary::kMostFileBytes) refuse_large_part();
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw InputError(fmt::format("cannot read {}", file.string()));
    std::string bytes(std::istreambuf_iterator<char>(stream), {});
    const Pattern pattern =
        read_pattern(bytes, {.max_memory = kMostPartMemory, .rule_search = rules}, file.filename().string());
    if (!pattern.notes.name.empty()) part.name = pattern.notes.name;
    const Census census = pattern.cells->census();
    if (!census.bounds) throw InputError("it has no live cells");
    part.picture = std::make_shared<Thumbnail>(make_thumbnail(*pattern.cells, pattern.rule, 128, stop));
    part.description = fmt::format("{} \u00d7 {}, under {}", count_text(census.bounds->width),
                                   count_text(census.bounds->height), pattern.rule.name());
    part.text = std::move(bytes);
  } catch (const std::runtime_error& error) {
    part.description = formats::printable_line(error.what());
  }
  return part;
}

/// The live cells of `region` as RLE. The grid is left out, since a part is for any.
std::string part_text(const Document& document, const Rect& region, const std::string& name,
                      const std::stop_token& stop) {
  const auto board = document.board();
  const Clip clip = Clip::cut_from(StoppableCells(*board, stop), region, kMostPartMemory);
  const std::optional<BigRect> bounds = clip.cells.census().bounds;
  if (!bounds) throw InputError("the selection has no live cells");
  const auto cells = std::make_shared<Cells>(clip.cells.moved(-bounds->x.get_si(), -bounds->y.get_si()));
  std::string rle = pattern_text({.rule = board->rule(), .cells = cells, .notes = {.name = name}});
  if (rle.size() > PartLibrary::kMostFileBytes) refuse_large_part();
  return rle;
}

std::filesystem::path unused_part_file(const std::filesystem::path& folder, std::string name) {
  std::ranges::replace(name, '.', ' ');  // What follows a dot would be taken for an extension.
  const std::filesystem::path first = suggested_file_name({}, name);
  std::filesystem::path file = folder / first;
  for (int copy = 2; std::filesystem::exists(std::filesystem::symlink_status(file)); ++copy) {
    file.replace_filename(fmt::format("{}-{}.rle", first.stem().string(), copy));
  }
  return file;
}

}  // namespace

PartLibrary::PartLibrary(std::filesystem::path folder, JobRunner& runner, Desktop& desktop, Notices& notices)
    : folder_(std::move(folder)),
      runner_(runner),
      notices_(notices),
      worker_([&desktop] { desktop.wake(); }, [&notices](const std::string& problem) { notices.error(problem); }) {}

void PartLibrary::refresh() {
  if (folder_.empty()) return;
  worker_.post([this, rules = runner_.document().rule_search()](const std::stop_token& stop) {
    std::vector<std::filesystem::path> files = part_files_in(folder_);
    const bool too_many = files.size() > kMostOwn;
    files.resize(std::min(files.size(), kMostOwn));
    std::vector<Part> parts;
    for (const std::filesystem::path& file : files) {
      throw_if_stopped(stop);
      parts.push_back(read_part(file, rules, stop));
    }
    return [this, too_many, parts = std::move(parts)]() mutable {
      own_ = std::move(parts);
      if (too_many) notices_.warn(fmt::format("Only the first {} parts in {} are shown", kMostOwn, folder_.string()));
    };
  });
}

std::vector<const Part*> PartLibrary::find(std::string_view search) {
  if (builtin_.empty()) {
    for (const BuiltinPart& part : builtin_parts()) {
      const Cells cells = part.cells(with_gliders_);
      builtin_.push_back({part.kind, std::string(part.name), std::string(part.description),
                          pattern_text({.cells = borrow_cells(cells)}),
                          std::make_shared<Thumbnail>(make_thumbnail(cells, Rule()))});
    }
  }
  const std::string word(text::trim(search));
  std::vector<const Part*> found;
  std::vector<const Part*> described;
  for (const std::vector<Part>* parts : {&own_, &builtin_}) {
    for (const Part& part : *parts) {
      if (mentions_in_any_case(part.name, word) || mentions_in_any_case(std::string(plural_name(part.kind)), word)) {
        found.push_back(&part);
      }
      if (mentions_in_any_case(part.description, word)) described.push_back(&part);
    }
  }
  return found.empty() ? described : found;
}

void PartLibrary::set_with_gliders(bool with_gliders) {
  if (with_gliders != std::exchange(with_gliders_, with_gliders)) builtin_.clear();
}

void PartLibrary::add(const Rect& region, const std::string& name) {
  const auto work = [this, folder = folder_, region, name](Document& document, const std::stop_token& stop) {
    if (folder.empty()) throw InputError("there is no folder for parts, since neither XDG_DATA_HOME nor HOME is set");
    if (part_files_in(folder).size() >= kMostOwn) {
      throw LimitError(fmt::format("there can be {} parts of your own; remove one first", kMostOwn));
    }
    const std::string rle = part_text(document, region, name, stop);
    make_private_folder(folder);
    OutputFile file(unused_part_file(folder, name).string());
    file.write(rle);
    throw_if_stopped(stop);
    file.commit();
    return [this, name] {
      notices_.info(fmt::format("Added {} to your parts", name));
      refresh();
    };
  };
  runner_.post(JobRunner::Kind::Required, "Saving the part", work);
}

void PartLibrary::remove(const std::filesystem::path& file) {
  worker_.post([file](const std::stop_token&) {
    std::error_code error;
    std::filesystem::remove(file, error);
    if (error) throw RunError(fmt::format("cannot remove {}: {}", file.string(), error.message()));
    return FileWorker::Reply{};
  });
  refresh();
}

std::size_t best_part(const std::vector<const Part*>& parts, std::string_view search) {
  const auto distance = [word = std::string(text::trim(search))](const Part* part) {
    const std::size_t at = find_in_any_case(part->name, word);
    if (at != 0) return at == std::string::npos ? 3 : 2;
    return part->name.size() == word.size() ? 0 : 1;
  };
  return static_cast<std::size_t>(std::ranges::min_element(parts, {}, distance) - parts.begin());
}

}  // namespace wl

#include "host/io/formats/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <new>

#include "host/base/memory.hpp"
#include "host/io/checkpoint/checkpoint.hpp"
#include "host/io/formats/archive_contents.hpp"
#include "host/io/formats/builtin.hpp"
#include "host/io/formats/encoding.hpp"
#include "host/io/formats/gzip.hpp"
#include "host/io/formats/npy.hpp"
#include "host/io/formats/parsers.hpp"
#include "host/io/formats/pbm.hpp"
#include "host/io/formats/replacing.hpp"
#include "host/io/input/grammar.hpp"
#include "host/io/salvage/salvage.hpp"

namespace wl {
namespace formats {
namespace {

using namespace input;

constexpr std::size_t kMagicBytes = 8;
constexpr std::size_t kMaxLineBytes = std::size_t{1} << 30;

ReadOptions with_budget(ReadOptions options) {
  options.max_memory = memory_budget(options.max_memory);
  return options;
}

/// Calls `read`, and puts the name of the source before the errors that lack it.
template <class Read>
auto naming_errors(const std::string& source, const Read& read) {
  try {
    return read();
  } catch (const SyntaxError&) {
    throw;
  } catch (const InputError& cause) {
    throw InputError(fmt::format("{}: {}", source, cause.what()));
  } catch (const LimitError& cause) {
    throw LimitError(fmt::format("{}: {}", source, cause.what()));
  } catch (const std::bad_alloc&) {
    throw LimitError(fmt::format("{}: there is not enough memory to read it", source));
  }
}

std::unique_ptr<Parser> make_parser(Syntax syntax, PatternBuilder& builder) {
  switch (syntax) {
    case Syntax::Rle:
      return make_rle_parser(builder);
    case Syntax::Life106:
      return make_life106_parser(builder);
    case Syntax::Macrocell:
      return make_macrocell_parser(builder);
    case Syntax::MCell:
      return make_mcell_parser(builder);
    case Syntax::Apgcode:
      return make_apgcode_parser(builder);
    case Syntax::Plaintext:
    case Syntax::Life105:
      break;
  }
  return make_picture_parser(builder, syntax);
}

void read_text(Bytes text, PatternBuilder& builder) {
  if (is_pbm(*text)) return read_pbm(*text, builder);  // As an editor has saved it, in UTF-16.
  LineReader lines(std::move(text), std::clamp<std::uint64_t>(builder.budget() / 4, 1 << 20, kMaxLineBytes));
  salvage::feed_parser(lines, builder.reporter(), builder.rule().states() > 2,
                       [&builder](Syntax syntax) { return make_parser(syntax, builder); });
}

Pattern read_cells(Bytes bytes, const ReadOptions& options, const std::string& source) {
  Reporter reporter(source, options.warn);
  PatternBuilder builder(options, reporter);
  if (bytes->peek(kNpyMagic.size()) == kNpyMagic) {
    read_npy(*bytes, builder);
  } else if (is_pbm(*bytes)) {
    read_pbm(*bytes, builder);
  } else {
    read_text(as_text(std::move(bytes)), builder);
  }
  return builder.finish();
}

std::string all_bytes(ByteSource& bytes, std::uint64_t budget) {
  constexpr std::size_t kStep = std::size_t{1} << 16;
  std::string all;
  for (std::size_t size = 1; size != 0;) {
    const std::size_t held = all.size();
    if (held > budget / 2) {
      throw LimitError(fmt::format(
          "a zip archive, or a piped or packed checkpoint, is held in memory, and this one is larger than {}; "
          "give it as a plain file",
          format_bytes(static_cast<double>(budget) / 2)));
    }
    all.resize(held + kStep);
    size = bytes.read(&all[held], kStep);
    all.resize(held + size);
  }
  return all;
}

Pattern fitted_checkpoint(Pattern pattern, const ReadOptions& options, const std::string& source) {
  naming_errors(source, [&] { apply_read_options(pattern, options, source); });
  return pattern;
}

/// `bytes` are not packed.
Pattern read_contents(Bytes bytes, const ReadOptions& options, const std::string& source) {
  if (naming_errors(source, [&] { return is_checkpoint(bytes->peek(kMagicBytes)); })) {
    std::string all = naming_errors(source, [&] { return all_bytes(*bytes, options.max_memory); });
    return fitted_checkpoint(read_checkpoint(std::move(all), source), options, source);
  }
  return naming_errors(source, [&] { return read_cells(std::move(bytes), options, source); });
}

Pattern read_archive(ByteSource& bytes, std::string_view member, ReadOptions options, const std::string& source) {
  std::optional<ZipArchive> archive;
  std::string inner_source;
  Bytes pattern = naming_errors(source, [&] {
    archive.emplace(all_bytes(bytes, options.max_memory));
    Reporter reporter(source, options.warn);
    const ZipArchive::Entry& entry = archived_pattern(*archive, member, reporter);
    inner_source = fmt::format("{}/{}", source, printable_line(entry.path));
    std::vector<RuleSearch::Embedded> rules = archived_rules(*archive, entry, source);
    std::vector<RuleSearch::Embedded>& all = options.rule_search.embedded;
    all.insert(all.begin(), std::move_iterator(rules.begin()), std::move_iterator(rules.end()));
    return archive->open(entry);
  });
  return read_contents(std::move(pattern), options, inner_source);
}

/// `member` is the file that is wanted from an archive, or empty.
Pattern read_bytes(Bytes bytes, const ReadOptions& options, const std::string& source, std::string_view member = {}) {
  const bool archive = naming_errors(source, [&] {
    bytes = without_gzip(std::move(bytes));
    return is_zip_archive(bytes->peek(kMagicBytes));
  });
  if (archive) return read_archive(*bytes, member, options, source);
  if (!member.empty()) throw InputError(fmt::format("{}: it is neither a folder nor a zip archive", source));
  return read_contents(std::move(bytes), options, source);
}

/// The start of `path` that is a file, where the rest may be a file in an archive. Otherwise all of it.
std::string outer_file(const std::string& path) {
  std::error_code error;
  for (std::size_t slash = path.find('/', 1); slash < path.size() - 1; slash = path.find('/', slash + 1)) {
    if (std::filesystem::is_regular_file(path.substr(0, slash), error)) return path.substr(0, slash);
  }
  return path;
}

Pattern read_file(const std::string& argument, ReadOptions options) {
  const std::string path = outer_file(argument);
  const std::string member = argument.substr(std::min(path.size() + 1, argument.size()));
  const std::string source = path == "-" ? "standard input" : printable_line(path);
  Bytes bytes = naming_errors(source, [&] { return file_bytes(path); });
  std::error_code error;
  if (path != "-" && std::filesystem::is_regular_file(path, error)) {
    options.rule_search.folders.push_back(std::filesystem::path(path).parent_path());
    if (member.empty() && naming_errors(source, [&] { return is_checkpoint(bytes->peek(kMagicBytes)); })) {
      return fitted_checkpoint(open_checkpoint(path), options, source);
    }
  }
  return read_bytes(std::move(bytes), options, source, member);
}

/// An apgcode, or the address of one at Catagolue.
bool names_apgcode(std::string_view argument) {
  constexpr std::string_view kFolder = "/object/";
  const std::size_t folder = argument.starts_with("http") ? argument.find(kFolder) : std::string_view::npos;
  if (folder != std::string_view::npos) argument.remove_prefix(folder + kFolder.size());
  return has_apgcode_prefix(argument) && argument.find('.') == std::string_view::npos;
}

}  // namespace
}  // namespace formats

Pattern open_pattern(const std::string& argument, const ReadOptions& options) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(argument, error);
  const bool is_file = std::filesystem::exists(status) && !std::filesystem::is_directory(status);
  if (!is_file && argument != "-") {
    const bool is_path = argument.find_first_of("/.") != std::string::npos;
    if (const BuiltinPattern* builtin = is_path ? nullptr : find_builtin_pattern(argument)) {
      return read_pattern(builtin->rle, options, std::string(builtin->name));
    }
    if (formats::names_apgcode(argument)) return read_pattern(argument, options, "apgcode");
    if (!is_path && !std::filesystem::exists(status)) {
      throw InputError(fmt::format("{}: there is no such file, and no such built-in pattern; see `warplife patterns`",
                                   formats::printable_line(argument)));
    }
  }
  return formats::read_file(argument, formats::with_budget(options));
}

Pattern read_pattern(std::string_view bytes, const ReadOptions& options, const std::string& source) {
  return formats::read_bytes(input::memory_bytes(bytes), formats::with_budget(options), source);
}

}  // namespace wl

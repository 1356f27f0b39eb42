#include "host/apps/cli/board_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/io/images/theme.hpp"

namespace wl {
namespace {

constexpr int kMostThreadsOrDevices = 1 << 16;

double parse_density(std::string_view text) {
  double density = -1;
  const char* const end = text.data() + text.size();
  const auto [number_end, error] = std::from_chars(text.data(), end, density);
  if (error == std::errc::result_out_of_range) {
    throw InputError(fmt::format("'{}' cannot be represented; a density is from 0 to 1, in steps of 2^-32", text));
  }
  const std::string_view unit(number_end, end);
  if (unit == "%") density /= 100;
  if (!(unit.empty() || unit == "%") || !(density >= 0 && density <= 1)) {
    throw InputError(fmt::format("'{}' is not a density from 0 to 1, such as 0.375 or 37.5%", text));
  }
  return density;
}

std::uint64_t parse_seed(std::string_view text) {
  const BigInt seed = parse_count(text);
  if (!seed.fits_ulong_p()) throw InputError(fmt::format("'{}' is not a seed from 0 to 2^64 - 1", text));
  return seed.get_ui();
}

std::vector<std::string_view> engine_names() {
  std::vector<std::string_view> names;
  for (const EngineInfo& engine : engine_table()) names.emplace_back(engine.name);
  return names;
}

BackendKind parse_backend_kind(std::string_view text) {
  for (const EngineInfo& engine : engine_table()) {
    if (text == engine.name) return engine.kind;
  }
  const std::vector<std::string_view> names = engine_names();
  throw InputError(fmt::format("'{}' is not a back end; use {} or {}", text,
                               fmt::join(names.begin(), names.end() - 1, ", "), names.back()));
}

}  // namespace

std::function<void(const std::string&)> store_text(std::string& target) {
  return [&target](const std::string& text) {
    if (text.empty()) throw InputError("the value is empty");
    target = text;
  };
}

std::int64_t parse_count_between(std::string_view text, std::int64_t least, std::int64_t most) {
  const BigInt count = parse_count(text);
  if (count < least || count > most) {
    throw InputError(fmt::format("'{}' is not from {} to {}", text, with_separators(least), with_separators(most)));
  }
  return count.get_si();
}

Option quiet_option(bool& quiet) {
  return {"-q,--quiet", "", "Show no progress, and no summary unless as JSON",
          [&quiet](const std::string&) { quiet = true; }};
}

std::string theme_choices() {
  std::string choices;
  for (const Theme& theme : themes()) choices += fmt::format("{}{}", choices.empty() ? "" : "|", theme.name);
  return choices;
}

void refuse_if(bool wrong, const char* message) {
  if (wrong) throw InputError(message);
}

void add_board_options(std::vector<Option>& options, BoardRequest& request) {
  using Text = const std::string&;
  options.insert(
      options.end(),
      {{"PATTERN", "", "A file, a checkpoint, - for standard input, a built-in name or an apgcode",
        store_text(request.pattern)},
       {"--rule", "RULE", "Replace the pattern's rule by a rule or a .rule file; takes a grid, as in B36/S23:T512,512",
        store_text(request.rule)},
       {"--rule-dir", "DIR", "Look for NAME.rule in this folder too; may be repeated",
        [&request](Text text) { store_text(request.rule_folders.emplace_back())(text); }},
       {"--marks", "", "Run History and Super rules with all their states, and not as their live cells",
        [&request](Text) { request.marks = true; }},
       {"--grid", "GRID", "infinite, torus[:WxH] or plane[:WxH]; with no size, that of the soup or of the file's grid",
        store_text(request.grid)},
       {"--soup", "WxH", "Start from random cells, centred on the origin",
        [&request](Text text) { request.soup = parse_size(text); }},
       {"--density", "D", "The share of the soup that lives (default 0.5)",
        [&request](Text text) { request.density = parse_density(text); }},
       {"--seed", "N", "Which soup (default 1)", [&request](Text text) { request.seed = parse_seed(text); }},
       {"--soup-id", "ID", "Start from the soup that apgsearch and Catagolue make from this id",
        [&request](Text text) {
          check_soup_id(text);
          store_text(request.soup_id)(text);
        }},
       {"--symmetry", "S", "Of that soup, such as C1, D4_+1 or 8x32 (default C1)",
        [&request](Text text) { request.symmetry = parse_symmetry(text).name; }}});
}

void add_backend_options(std::vector<Option>& options, BackendOptions& backend) {
  using Text = const std::string&;
  options.insert(
      options.end(),
      {{"--backend", fmt::format("{}", fmt::join(engine_names(), "|")), "What holds and steps the board (default auto)",
        [&backend](Text text) { backend.kind = parse_backend_kind(text); }},
       {"--threads", "N", "CPU threads (default: the cores that the process may use)",
        [&backend](Text text) {
          backend.threads = static_cast<int>(parse_count_between(text, 1, kMostThreadsOrDevices));
        }},
       {"--device", "N", "Which GPU (default: the best)",
        [&backend](Text text) {
          backend.device = static_cast<int>(parse_count_between(text, 0, kMostThreadsOrDevices));
        }},
       {"--max-memory", "SIZE", "As in 512M or 16G (default: most of what the process may use)",
        [&backend](Text text) { backend.max_memory = parse_bytes(text); }},
       {"--simd", "avx512|avx2|sse4|portable", "The CPU's vector instructions (default: the best)",
        store_text(backend.simd)}});
}

}  // namespace wl

#include "host/apps/cli/run_settings.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "host/apps/cli/board_options.hpp"
#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace {

/// "X,Y,WxH". Its commas leave no room for separators in X and Y.
BigRect parse_region(std::string_view text) {
  const auto take_until = [&, whole = text](char separator) {
    const std::size_t end = text.find(separator);
    if (end == std::string_view::npos)
      throw InputError(fmt::format("'{}' is not a region such as -50,-50,100x100", whole));
    const std::string_view part = text::trim(text.substr(0, end));
    text.remove_prefix(end + 1);
    return part;
  };
  const auto coordinate = [](std::string_view part) {
    return part.starts_with('-') ? BigInt(-parse_count(part.substr(1))) : parse_count(part);
  };
  const BigInt x = coordinate(take_until(','));
  const BigInt y = coordinate(take_until(','));
  const std::size_t cross = text.find_first_of("xX");
  const BigInt width = parse_positive_count(text.substr(0, cross));
  return {x, y, width, cross == std::string_view::npos ? width : parse_positive_count(text.substr(cross + 1))};
}

/// Whether a region is written as X,Y,W,H, though its last comma can only separate the thousands of a square's side.
bool has_four_numbers(std::string_view region) {
  return std::ranges::count(region, ',') == 3 && region.find_first_of("xX") == std::string_view::npos;
}

void store_region(RunSettings& settings, std::string_view text) {
  settings.region_is_doubtful = has_four_numbers(text);
  try {
    settings.picture.region = parse_region(text);
  } catch (const InputError&) {
    if (!settings.region_is_doubtful) throw;
    throw InputError(fmt::format("'{}' is not a region; write X,Y,WxH, as in -50,-50,100x100", text));
  }
}

PictureSize parse_picture_size(std::string_view text) {
  const Size size = parse_size(text);
  if (std::min(size.width, size.height) == 0) throw InputError("each side must be 1 or more");
  if (std::max(size.width, size.height) > kMaxPictureSide) {
    throw LimitError(fmt::format("{} is past the limit of {} pixels a side; use a smaller size, or --region for detail",
                                 text, kMaxPictureSide));
  }
  return {static_cast<int>(size.width), static_cast<int>(size.height)};
}

bool is_standard_output(const std::string& path) { return named_descriptor(path) == STDOUT_FILENO; }

std::string pattern_path(const RunSettings& settings) {
  return settings.board.pattern == "-" ? "/dev/stdin" : settings.board.pattern;
}

std::vector<std::string> written_paths(const RunSettings& settings) {
  std::vector<std::string> paths = settings.outputs;
  paths.insert(paths.end(), {settings.checkpoint, settings.stats, settings.snapshot});
  std::erase(paths, "");
  return paths;
}

/// A run may replace its pattern only with its result, or a checkpoint with a later one.
void check_pattern_survives(const RunSettings& settings) {
  std::vector<std::string> paths = settings.outputs;
  std::erase_if(paths, [](const std::string& path) {
    return file_kind(path) == FileKind::Pattern || file_kind(path) == FileKind::Checkpoint;
  });
  paths.insert(paths.end(), {settings.stats, settings.snapshot});
  if (!is_checkpoint_file(pattern_path(settings))) paths.push_back(settings.checkpoint);
  for (const std::string& path : paths) {
    if (settings.is_pattern_file(path)) {
      throw InputError(fmt::format("{} is the pattern, and would be overwritten; choose another name", path));
    }
  }
}

}  // namespace

void check_paths_differ(const std::vector<std::string>& paths) {
  std::error_code unknown;
  std::set<std::filesystem::path> seen;
  for (const std::string& path : paths) {
    const std::optional<int> descriptor = named_descriptor(path);
    const std::filesystem::path whole =
        descriptor ? std::filesystem::path(std::to_string(*descriptor))
                   : std::filesystem::weakly_canonical(std::filesystem::absolute(path), unknown);
    if (!whole.empty() && whole != "/dev/null" && !seen.insert(whole).second) {
      throw InputError(fmt::format("two outputs would both go to '{}'", path));
    }
  }
}

bool RunSettings::takes_standard_output() const {
  const std::vector<std::string> paths = written_paths(*this);
  return std::any_of(paths.begin(), paths.end(), is_standard_output);
}

bool RunSettings::takes_standard_error() const {
  return std::ranges::any_of(written_paths(*this),
                             [](const std::string& path) { return named_descriptor(path) == STDERR_FILENO; });
}

bool RunSettings::has_files_to_lose() const { return !std::ranges::all_of(written_paths(*this), is_standard_output); }

bool RunSettings::is_pattern_file(const std::string& path) const {
  std::error_code unknown;
  return std::filesystem::is_regular_file(path, unknown) &&
         std::filesystem::equivalent(path, pattern_path(*this), unknown);
}

bool RunSettings::has_unsized_snapshots(const Grid& grid) const {
  return numbers_snapshots() && names_array(snapshot) && !picture.region && (grid.width == 0 || grid.height == 0);
}

std::string RunSettings::snapshot_path(const BigInt& generation) const {
  constexpr std::size_t kDigits = 9;
  if (!numbers_snapshots()) return snapshot;
  std::string number = generation.get_str();
  number.insert(0, kDigits - std::min(kDigits, number.size()), '0');
  return std::string(snapshot).replace(snapshot.rfind("{}"), 2, number);
}

bool RunSettings::writes(bool (*is_of_kind)(std::string_view)) const {
  return (!snapshot.empty() && is_of_kind(snapshot)) || std::ranges::any_of(outputs, is_of_kind);
}

std::optional<BigRect> RunSettings::crop(const std::string& path) const {
  if (snapshot_crop) return snapshot_crop;
  const bool draws = writes(names_picture) || writes(names_film);
  return names_array(path) || (names_cells(path) && !draws) ? picture.region : std::nullopt;
}

std::vector<Option> run_options(RunSettings& settings) {
  using Text = const std::string&;
  PictureRequest& picture = settings.picture;
  std::vector<Option> options{
      {"-g,--generations", "N", "Advance by N, as in 1000, 1,000, 1e12 or 2^100; 0 converts a file",
       [&](Text text) { settings.generations = parse_count(text); }},
      {"--to", "N", "Advance to generation N", [&](Text text) { settings.to = parse_count(text); }},
      {"--until-stable", "", "Stop once the pattern has settled, and say when; -g or --to bounds the wait",
       [&](Text) { settings.until_stable = true; }},
      time_limit_option(settings.end_time)};
  add_board_options(options, settings.board);
  options.insert(
      options.end(),
      {{"-o,--output", "FILE",
        "Save the result as .rle, .cells, .lif, .mc, .npy, .pbm, .wlife, .png, .svg, .gif or .mp4; - is RLE on "
        "standard output",
        [&](Text text) { store_text(settings.outputs.emplace_back())(text); }},
       {"--checkpoint", "FILE", "Save a .wlife file at the end, also when interrupted; resume with it as PATTERN",
        store_text(settings.checkpoint)},
       {"--checkpoint-every", "N", "Also save it every N generations, or every 30s, 10m, 2h",
        [&](Text text) { settings.checkpoint_every = parse_interval(text, "generations"); }},
       {"--stats", "FILE", "Write generation, population, bounding box and any counts of states as CSV",
        store_text(settings.stats)},
       {"--snapshot", "FILE", "Save a picture or pattern during the run; {} in FILE stands for the generation",
        store_text(settings.snapshot)},
       {"--every", "N",
        "Generations between rows, snapshots and frames (default 1); or 30s, 10m; or log[:K], K in each decade; or "
        "log2",
        [&](Text text) { settings.every = Sampling::parse(text); }},
       {"--size", "WxH", "Pixels in a picture (default: what the region needs, up to 1920x1080)",
        [&](Text text) { picture.size = parse_picture_size(text); }},
       {"--region", "X,Y,WxH",
        "The cells that a picture shows or a pattern keeps, from the top-left one (default: all that live)",
        [&](Text text) { store_region(settings, text); }},
       {"--theme", theme_choices(), "Colours of a picture; plain is black on white",
        [&](Text text) { picture.theme = find_theme(text); }},
       {"--grid-lines", "", "Draw a line around each cell of a picture", [&](Text) { picture.grid_lines = true; }},
       {"--frame-delay", "MS", "Milliseconds that a GIF or an MP4 shows each frame (default 50)",
        [&](Text text) { settings.frame_delay = std::chrono::milliseconds(parse_count_between(text, 20, 600'000)); }}});
  add_backend_options(options, settings.backend);
  options.push_back(quiet_option(settings.quiet));
  return options;
}

void check_run_settings(const RunSettings& settings, const Console& console) {
  const bool films = settings.writes(names_film);
  const bool draws = films || settings.writes(names_picture);
  refuse_if(!settings.board.has_cells(), "nothing to run: give a file, a name from 'warplife patterns', or --soup WxH");
  refuse_if(!settings.board.soup &&
                (settings.board.density != BoardRequest().density || settings.board.seed != BoardRequest().seed),
            "--density and --seed need --soup WxH");
  refuse_if((settings.picture.size || settings.picture.grid_lines) && !draws,
            "--size and --grid-lines need a picture: -o FILE.png, .svg, .gif or .mp4");
  refuse_if(settings.picture.region && !draws && !settings.writes(names_cells),
            "--region needs a picture or a pattern to write, as in -o FILE.png or -o FILE.rle; a checkpoint is never "
            "cropped");
  refuse_if(settings.generations && settings.to, "give -g or --to, not both");
  refuse_if(settings.checkpoint.empty() && !std::holds_alternative<std::monostate>(settings.checkpoint_every),
            "--checkpoint-every needs --checkpoint FILE");
  refuse_if(settings.every && settings.stats.empty() && settings.snapshot.empty() && !films,
            "--every needs --stats FILE, --snapshot FILE or a GIF or an MP4");
  refuse_if(films && (settings.until_stable || settings.end_time) && !settings.has_target(),
            "a GIF or an MP4 needs an end: give -g or --to");
  refuse_if(films && settings.sampling().time() != nullptr,
            "the frames of a GIF or an MP4 cannot follow the clock: give --every a number of generations");
  refuse_if(names_film(settings.snapshot), "a GIF or an MP4 holds a whole run: give it to -o, not to --snapshot");
  refuse_if(text::ends_with_any_case(settings.stats, ".gz") || text::ends_with_any_case(settings.checkpoint, ".gz"),
            "--stats and --checkpoint do not write gzip: leave out .gz");
  refuse_if(console.json && settings.takes_standard_output(),
            "--json needs standard output to itself: write the output to a file");
  check_paths_differ(written_paths(settings));
  check_pattern_survives(settings);
}

}  // namespace wl

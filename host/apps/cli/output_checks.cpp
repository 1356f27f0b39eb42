#include "host/apps/cli/output_checks.hpp"

#include <fmt/format.h>

#include <numeric>

#include "host/apps/cli/film_file.hpp"
#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/io/formats/write.hpp"
#include "host/model/rules/rule_string.hpp"

namespace wl {
namespace {

std::vector<std::string> result_paths(const RunSettings& settings) {
  std::vector<std::string> paths = settings.outputs;
  if (!settings.snapshot.empty()) paths.push_back(settings.snapshot_path(0));
  return paths;
}

/// Whether life is spread over all of `box`, and lasts. Such a board does not shrink. The second is judged by a square
/// from its middle, which is run on a torus of its own.
bool stays_crowded(const BoardPlan& plan, const BigRect& box, const BigInt& generations) {
  constexpr std::int64_t kSide = 256;
  constexpr std::int64_t kMostCellsForEachLiveOne = 256;  // Life's ash has about 35.
  const std::optional<Rect> whole = box.narrow();
  if (!whole) return false;
  if (plan.soup.empty() &&
      plan.pattern.cells->census().population * kMostCellsForEachLiveOne < box.width * box.height) {
    return false;
  }
  const Rect square = Rect::centred(kSide, kSide);
  const Point middle{std::midpoint(whole->left, whole->right), std::midpoint(whole->top, whole->bottom)};
  const Cells cells = Cells(*plan.pattern.cells, square.moved(middle.x, middle.y)).moved(-middle.x, -middle.y);
  const Grid torus = fitted_grid(plan.pattern.rule, {Topology::Torus, kSide, kSide});
  const Pattern pattern{plan.pattern.rule, torus, plan.pattern.generation, borrow_cells(cells)};
  const std::unique_ptr<Backend> board =
      open_planned_board({.pattern = pattern, .soup = plan.soup.clipped(square), .recipe = plan.recipe},
                         {.kind = BackendKind::Cpu, .threads = 1});
  board->advance(generations);
  return board->census().population * kMostCellsForEachLiveOne >= kSide * kSide;
}

}  // namespace

void check_outputs_writable(const RunSettings& settings) {
  for (const std::string& path : result_paths(settings)) {
    if (names_film(path)) {
      FilmFile::check_writable(path);
    } else {
      file_kind(path) == FileKind::Pattern ? check_pattern_path(path) : OutputFile::check_writable(path);
    }
  }
  if (!settings.checkpoint.empty()) OutputFile::check_writable(settings.checkpoint);
  if (!settings.stats.empty()) OutputFile::check_writable(settings.stats);
}

void check_outputs_fit(const RunSettings& settings, const BoardPlan& plan, const std::optional<BigInt>& target,
                       const Warn& warn) {
  constexpr int kLongestTrial = 10'000;
  std::vector<std::string> paths = result_paths(settings);
  std::erase_if(paths, [](const std::string& path) { return file_kind(path) != FileKind::Pattern; });
  for (const std::string& path : paths) check_pattern_rule(path, plan.pattern.rule);
  if (paths.empty()) return;
  const Grid& grid = plan.pattern.grid;
  // Some files are as large with no cells at all.
  for (const std::string& path : paths) check_pattern_size(path, grid, std::nullopt, settings.crop(path));
  const std::optional<BigRect> box = plan.soup.empty() ? plan.pattern.cells->census().bounds : BigRect::from(plan.soup);
  if (!box) return;
  const BigInt trial = target ? std::min<BigInt>(*target - plan.pattern.generation, kLongestTrial) : kLongestTrial;
  for (const std::string& path : paths) {
    try {
      check_pattern_size(path, grid, box, settings.crop(path));
    } catch (const LimitError& error) {
      if (stays_crowded(plan, *box, trial)) throw;
      if (trial != 0) warn(fmt::format("unless the pattern shrinks, the run will end with: {}", error.what()));
    }
  }
}

void warn_of_unframed_outputs(const RunSettings& settings, const Grid& grid, const Warn& warn) {
  if (settings.has_unsized_snapshots(grid) && !settings.replays_snapshots(grid)) {
    warn("each snapshot is the box around its own live cells; for arrays of one size, give --region or a bounded grid");
  }
  if (!settings.picture.region) return;
  if (settings.region_is_doubtful) {
    warn(fmt::format("--region is read as a square of side {}; for a width and a height, write X,Y,WxH",
                     settings.picture.region->width.get_str()));
  }
  for (const std::string& path : result_paths(settings)) {
    if (!names_cells(path) || settings.crop(path)) continue;
    warn(fmt::format(
        "beside a picture, --region does not crop {0}; to crop it, run it again with --region and no picture", path));
  }
}

}  // namespace wl

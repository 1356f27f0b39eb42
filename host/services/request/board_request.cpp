#include "host/services/request/board_request.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/io/checkpoint/checkpoint.hpp"
#include "host/io/formats/clipping.hpp"
#include "host/io/formats/read.hpp"
#include "host/model/rules/boundary_rule.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/model/rules/text.hpp"
#include "host/services/request/grid_option.hpp"

namespace wl {
namespace {

bool has_pattern(const BoardRequest& request) { return !request.pattern.empty() || request.text; }

/// Whether the grid takes the size of the pattern's, so that a soup is resumed with the options that started it.
bool sized_by_pattern(const BoardRequest& request) {
  return has_pattern(request) && grid_option_lacks_size(request.grid);
}

void apply_sizeless_grid(Grid& grid, const std::string& option) {
  const Grid asked =
      parse_grid_option(option, grid.bounded() ? std::optional(Size{grid.width, grid.height}) : std::nullopt);
  if (asked.topology != grid.topology) grid = asked;
}

void add_requested_rule(const BoardRequest& request, ReadOptions& options) {
  options.rule_name = text::trim(std::string_view(request.rule).substr(0, request.rule.find(':')));
  // A name may be that of a rule which lies beside the pattern, or in it. A notation or a path is the same everywhere.
  const bool reader_finds_it =
      has_pattern(request) && !options.rule_name.empty() && options.rule_name.find_first_of("/,.") == std::string::npos;
  if (!reader_finds_it) {
    const RuleAndGrid opened = open_rule(request.rule, options.rule_search);
    options.rule = opened.rule;
    options.grid = opened.grid;
  }
  // This is the grid as it was asked for, so that there is a warning when it is fitted to the rule.
  if (reader_finds_it || options.rule->family() == RuleFamily::LargerThanLife) {
    options.grid = parse_grid_suffix(request.rule);
  }
}

std::optional<Size> requested_soup_size(const BoardRequest& request) {
  if (request.soup_id.empty()) return request.soup;
  const Rect box = requested_symmetry(request).box();
  return Size{box.width(), box.height()};
}

ReadOptions requested_rule_and_grid(const BoardRequest& request) {
  ReadOptions options{.rule_search = {.folders = request.rule_folders, .marks = request.marks}};
  if (!request.rule.empty()) add_requested_rule(request, options);
  if (!request.grid.empty() && (options.grid || !sized_by_pattern(request))) {
    const Grid grid = parse_grid_option(request.grid, requested_soup_size(request));
    if (options.grid && *options.grid != grid) {
      throw InputError(fmt::format("--rule {} and --grid {} name different grids", request.rule, request.grid));
    }
    options.grid = grid;
  }
  return options;
}

/// Golly has no History or Super form of a rule whose background flashes, so nothing says what the boundary would do.
void drop_unusable_boundary(BoardPlan& plan) {
  if (!plan.pattern.boundary || takes_boundary(plan.pattern.rule)) return;
  plan.pattern.boundary = nullptr;
  plan.warnings.push_back(fmt::format("cells in state 6 (F) are plain dead cells under {}", plan.pattern.rule.name()));
}

/// A cell draws 32 bits, so a density within about 10^-8 of 0 or 1 is not what a soup gets.
void warn_of_rounded_density(BoardPlan& plan, double density) {
  constexpr double kTolerance = 0.01;
  const double rounded = std::ldexp(static_cast<double>(plan.recipe.threshold), -32);
  if (std::abs(rounded - density) <= kTolerance * std::min(density, 1 - density)) return;
  plan.warnings.push_back(fmt::format("a density is a multiple of 2^-32, so {} becomes {}{}", density, rounded,
                                      rounded == 0 ? " and the soup is empty" : ""));
}

void plan_soup(BoardPlan& plan, const BoardRequest& request) {
  const auto [width, height] = *request.soup;
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxCoordinate) {
    throw InputError(fmt::format("a soup cannot be {}x{}: each side must be from 1 to 2^60", width, height));
  }
  if (!(request.density >= 0 && request.density <= 1)) {
    throw InputError(fmt::format("a soup's density must be from 0 to 1, not {}", request.density));
  }
  const Rect asked = Rect::centred(width, height);
  plan.soup = asked.clipped(plan.pattern.grid.bounds());
  plan.recipe = soup_recipe(request.seed, request.density);
  warn_of_rounded_density(plan, request.density);
  plan.pattern.notes.comments.push_back(fmt::format("From a {}x{} soup of density {} and seed {}.", plan.soup.width(),
                                                    plan.soup.height(), request.density, request.seed));
  if (plan.soup != asked) {
    plan.warnings.push_back(fmt::format("the soup is larger than the grid, and is clipped to {}x{}", plan.soup.width(),
                                        plan.soup.height()));
  }
}

void plan_soup_from_id(Pattern& pattern, const BoardRequest& request, ReadOptions options) {
  const SoupSymmetry symmetry = requested_symmetry(request);
  pattern.cells = std::make_shared<Cells>(soup_cells(request.soup_id, symmetry));
  pattern.notes.name = fmt::format("Soup {}, {}", request.soup_id, symmetry.name);
  options.max_memory = memory_budget(options.max_memory);
  formats::clip_to_grid(pattern, options, "the soup");
}

void check_one_source(const BoardRequest& request) {
  if (request.soup && !request.pattern.empty()) throw InputError("give a pattern or --soup, not both");
  if (request.soup_id.empty()) {
    if (!request.symmetry.empty()) throw InputError("--symmetry needs --soup-id ID");
  } else if (request.soup || has_pattern(request)) {
    throw InputError(fmt::format("give {} or --soup-id, not both", request.soup ? "--soup" : "a pattern"));
  }
}

}  // namespace

std::string BoardRequest::name() const {
  if (pattern == "-") return "Standard input";
  if (!pattern.empty()) return std::filesystem::path(pattern).filename().string();
  if (!soup) return "Untitled";
  return fmt::format("Soup {}x{}, seed {}", soup->width, soup->height, seed);
}

SoupSymmetry requested_symmetry(const BoardRequest& request) {
  return parse_symmetry(request.symmetry.empty() ? "C1" : request.symmetry);
}

bool is_checkpoint_file(const std::string& path) {
  std::error_code absent;
  std::array<char, 8> start{};
  return std::filesystem::is_regular_file(path, absent) && std::ifstream(path).read(start.data(), start.size()) &&
         is_checkpoint({start.data(), start.size()});
}

BoardPlan plan_board(const BoardRequest& request, std::uint64_t max_memory) {
  check_one_source(request);
  BoardPlan plan;
  for (const std::string& folder : request.rule_folders) {
    if (std::error_code absent; !std::filesystem::is_directory(folder, absent)) {
      plan.warnings.push_back(fmt::format("there is no folder {} in which to look for rules", folder));
    }
  }
  ReadOptions options = requested_rule_and_grid(request);
  options.warn = [&plan](const std::string& warning) { plan.warnings.push_back(warning); };
  options.max_memory = max_memory;
  if (!has_pattern(request)) {
    plan.pattern.rule = options.rule.value_or(Rule());
    plan.pattern.grid = formats::grid_for_rule(plan.pattern.rule, options.grid.value_or(Grid()), options.warn);
    if (request.soup) plan_soup(plan, request);
    if (!request.soup_id.empty()) plan_soup_from_id(plan.pattern, request, options);
    return plan;
  }
  if (sized_by_pattern(request)) {
    options.array_grid = [&request](const Size& size) { return parse_grid_option(request.grid, size); };
  }
  plan.pattern = request.text ? read_pattern(*request.text, options) : open_pattern(request.pattern, options);
  if (sized_by_pattern(request)) apply_sizeless_grid(plan.pattern.grid, request.grid);
  drop_unusable_boundary(plan);
  plan.resumed = is_checkpoint_file(request.pattern);
  return plan;
}

std::unique_ptr<Backend> open_planned_board(const BoardPlan& plan, const BackendOptions& options) {
  std::unique_ptr<Backend> board = open_board(plan.pattern, options);
  if (!plan.soup.empty()) board->fill_soup(plan.soup, plan.recipe);
  return board;
}

}  // namespace wl

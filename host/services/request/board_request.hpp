// The board that a user asks for, in the words of the command line. The programs and the viewer share it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/numbers.hpp"
#include "host/engines/table.hpp"
#include "host/model/pattern/soup_id.hpp"

namespace wl {

struct BoardRequest {
  std::string pattern;  ///< A file, a checkpoint, "-", a built-in name or an apgcode. Empty: no cells but the soup.
  std::optional<std::string_view> text;  ///< In place of `pattern`: what a file could hold.
  std::string rule;                      ///< Or a rule file, with or without a grid suffix. Empty: the pattern's.
  std::string grid;                      ///< As `parse_grid_option` reads it. Empty: the rule's, else the pattern's.
  std::optional<Size> soup;
  double density = 0.5;
  std::uint64_t seed = 1;
  std::vector<std::string> rule_folders;  ///< Searched for rule files, before the pattern's own folder.
  bool marks = false;                     ///< Whether History and Super rules keep all their states.
  std::string soup_id;                    ///< In place of `pattern`: a soup of apgsearch.
  std::string symmetry;                   ///< Of that soup. Empty: C1.

  /// Whether it asks for more than an empty board.
  [[nodiscard]] bool has_cells() const { return !pattern.empty() || text || soup || !soup_id.empty(); }
  /// What to call the board, by its file or its soup. It names no folder.
  [[nodiscard]] std::string name() const;
};

/// What a request comes to. A soup is only described, so that it can be made where the board lives.
struct BoardPlan {
  Pattern pattern;
  Rect soup;  ///< Empty for none.
  SoupRecipe recipe;
  bool resumed = false;  ///< Whether the pattern is a checkpoint.
  std::vector<std::string> warnings;
};

/// The symmetry of the request's `soup_id`. Throws InputError.
SoupSymmetry requested_symmetry(const BoardRequest& request);

/// By content.
bool is_checkpoint_file(const std::string& path);

/// Reads the pattern, and applies the rule and the grid. `max_memory` 0 is the default. Throws InputError or
/// LimitError.
BoardPlan plan_board(const BoardRequest& request, std::uint64_t max_memory);

/// `open_board`, and then the soup.
std::unique_ptr<Backend> open_planned_board(const BoardPlan& plan, const BackendOptions& options);

}  // namespace wl

// The options that several commands share. Each list writes to its argument, which must outlive it.
#pragma once

#include <vector>

#include "host/apps/cli/command.hpp"
#include "host/services/request/board_request.hpp"

namespace wl {

/// PATTERN, --rule, --rule-dir, --marks, --grid, --soup, --density, --seed, --soup-id and --symmetry.
void add_board_options(std::vector<Option>& options, BoardRequest& request);

/// --backend, --threads, --device, --max-memory and --simd.
void add_backend_options(std::vector<Option>& options, BackendOptions& backend);

/// --quiet, for a job that shows progress and ends with a summary.
Option quiet_option(bool& quiet);

/// The values of --theme, as in "dark|light".
std::string theme_choices();

/// Throws InputError with `message` if the options are `wrong`.
void refuse_if(bool wrong, const char* message);

/// A `read` that keeps the value as it is, and refuses an empty one, which is most often an unset shell variable.
std::function<void(const std::string&)> store_text(std::string& target);

/// A count from `least` to `most`, for an option's `read`. Throws InputError.
std::int64_t parse_count_between(std::string_view text, std::int64_t least, std::int64_t most);

}  // namespace wl

// Checks on a run's output files before it starts, so that hours of work do not end in a refusal.
#pragma once

#include <optional>

#include "host/apps/cli/run_settings.hpp"

namespace wl {

/// Throws the error that opening the files would, without creating or changing any.
void check_outputs_writable(const RunSettings& settings);

/// Throws InputError for a format that cannot hold the rule's states.
///
/// For a pattern that is too large for the format of a file before it has run: throws LimitError if it will stay so,
/// and warns if it may yet shrink. `target` is absent for a run that only settling can end.
void check_outputs_fit(const RunSettings& settings, const BoardPlan& plan, const std::optional<BigInt>& target,
                       const Warn& warn);

/// Warns of patterns that `--region` does not crop, and of arrays that will differ in size for want of it.
void warn_of_unframed_outputs(const RunSettings& settings, const Grid& grid, const Warn& warn);

}  // namespace wl

#pragma once

#include <memory>

#include "host/model/pattern/cell_source.hpp"

namespace wl::formats {

/// The cells of `source` within `region`, where they were. `source` must outlive the result. A large part of a quadtree
/// is not expanded.
std::shared_ptr<const CellSource> cropped_cells(const CellSource& source, const BigRect& region);

}  // namespace wl::formats

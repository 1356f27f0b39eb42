#pragma once

#include <string_view>
#include <vector>

namespace wl {

struct PageFile {
  std::string_view name;
  std::string_view bytes;
};

/// The files of host/apps/web/page, which are built in. CMakeLists.txt generates this.
std::vector<PageFile> page_files();

}  // namespace wl

add_subdirectory(live)

find_package(Boost 1.74 REQUIRED CONFIG)

# `serve` and `--serve`.
add_library(warplife_web STATIC
  addresses.cpp
  admission.cpp
  job_server.cpp
  serve_command.cpp
  server.cpp
  shared_board.cpp
  transport.cpp)
target_link_libraries(warplife_web PUBLIC warplife_cli warplife_live PRIVATE Boost::headers)
# Apart, so that a change to another source does not compile Boost again.
set_source_files_properties(transport.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Builds in the page, and generates the function that page_files.hpp declares.
file(GLOB page_paths CONFIGURE_DEPENDS page/*.html page/*.js page/*.css page/*.svg)
foreach(path IN LISTS page_paths)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER "page_${name}" function)
  list(APPEND page_assets ${function} "${path}")
  string(APPEND page_declarations "std::string_view ${function}();\n")
  string(APPEND page_rows "{\"${name}\", assets::${function}()},\n")
endforeach()
file(CONFIGURE OUTPUT page_assets.hpp @ONLY CONTENT [[
#include <string_view>
namespace wl::assets {
@page_declarations@}
]])
file(CONFIGURE OUTPUT page_files.cpp @ONLY CONTENT [[
#include "host/apps/web/page_files.hpp"
#include "page_assets.hpp"
std::vector<wl::PageFile> wl::page_files() { return {
@page_rows@}; }
]])
warplife_embed(warplife_web page_assets.hpp ${page_assets})
target_sources(warplife_web PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp")
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

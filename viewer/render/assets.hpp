// The files that are built into the viewer. viewer/CMakeLists.txt says which.
#pragma once

#include <string_view>

namespace wl::assets {

std::string_view cover_vertex_shader();
std::string_view activity_fragment_shader();
std::string_view colour_fragment_shader();
std::string_view board_fragment_shader();
std::string_view hexagons_fragment_shader();
std::string_view text_font();
std::string_view icon_font();

}  // namespace wl::assets

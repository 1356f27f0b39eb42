find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(FONTCONFIG REQUIRED IMPORTED_TARGET fontconfig)
pkg_check_modules(WAYLAND REQUIRED IMPORTED_TARGET wayland-client)
find_program(WARPLIFE_GLAD glad REQUIRED)
find_file(WARPLIFE_TEXT_FONT NAMES Inter-Medium.otf Inter-Medium.ttf
  PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter truetype/inter REQUIRED)
find_file(WARPLIFE_ICON_FONT NAMES fontawesome-webfont.ttf
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/font-awesome REQUIRED)

# Generated while configuring, so that the linters find the header before anything is built.
set(glad "${CMAKE_CURRENT_BINARY_DIR}/glad")
if(NOT EXISTS "${glad}/src/gl.c")
  execute_process(COMMAND "${WARPLIFE_GLAD}" --quiet --reproducible --api gl:core=3.3 --extensions= --out-path "${glad}" c
    COMMAND_ERROR_IS_FATAL ANY)
endif()
add_library(warplife_glad STATIC "${glad}/src/gl.c")
target_include_directories(warplife_glad SYSTEM PUBLIC "${glad}/include")

add_library(warplife_viewer OBJECT
  main.cpp
  panels/board_dialogs.cpp
  panels/button_bar.cpp
  panels/census_panel.cpp
  panels/count_dialogs.cpp
  panels/dialogs.cpp
  panels/edit_bars.cpp
  panels/fallback_fonts.cpp
  panels/file_views.cpp
  panels/gui.cpp
  panels/hud.cpp
  panels/legend.cpp
  panels/messages.cpp
  panels/minimap.cpp
  panels/notes_dialog.cpp
  panels/open_dialog.cpp
  panels/overlays.cpp
  panels/parts_dialog.cpp
  panels/population_graph.cpp
  panels/save_dialog.cpp
  panels/state_palette.cpp
  panels/status_line.cpp
  panels/style.cpp
  panels/tab_strip.cpp
  panels/thumbnails.cpp
  panels/transport.cpp
  panels/widgets.cpp
  render/activity_map.cpp
  render/board_renderer.cpp
  render/gl.cpp
  render/texture_target.cpp
  window/app.cpp
  window/monitors.cpp
  window/window.cpp)
warplife_embed(warplife_viewer viewer/render/assets.hpp
  cover_vertex_shader render/shaders/cover.vert
  activity_fragment_shader render/shaders/activity.frag
  colour_fragment_shader render/shaders/colour.frag
  board_fragment_shader render/shaders/board.frag
  hexagons_fragment_shader render/shaders/hexagons.frag
  text_font "${WARPLIFE_TEXT_FONT}"
  icon_font "${WARPLIFE_ICON_FONT}")
target_compile_definitions(warplife_viewer PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(warplife_viewer PUBLIC warplife_session warplife_cli warplife_glad glfw PkgConfig::IMGUI
  PkgConfig::FONTCONFIG ${CMAKE_DL_LIBS})

# Compiled everywhere, so that it is always checked, but linked only with a GLFW that can choose Wayland.
add_library(warplife_output_tracker STATIC window/output_tracker.cpp)
target_link_libraries(warplife_output_tracker PUBLIC warplife_base PkgConfig::WAYLAND)
if(glfw3_VERSION VERSION_GREATER_EQUAL 3.4)
  include(CheckFunctionExists)
  set(CMAKE_REQUIRED_LIBRARIES glfw)
  check_function_exists(glfwGetWaylandMonitor WARPLIFE_GLFW_HAS_WAYLAND)
  unset(CMAKE_REQUIRED_LIBRARIES)
endif()
if(WARPLIFE_GLFW_HAS_WAYLAND)
  target_compile_definitions(warplife_viewer PRIVATE WL_GLFW_WAYLAND)
  target_link_libraries(warplife_viewer PUBLIC warplife_output_tracker)
endif()

add_executable(warplife-view)
target_link_libraries(warplife-view PRIVATE warplife_viewer warplife_cuda)

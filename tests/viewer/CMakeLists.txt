find_package(X11 REQUIRED)

warplife_test(window_tests
  SOURCES browsing_test.cpp building_test.cpp desk.cpp held_input_test.cpp tabs_window_test.cpp window_test.cpp
  LIBRARIES warplife_io warplife_test_process X11::X11)
target_compile_definitions(window_tests PRIVATE WARPLIFE_SHADER_CACHE="${CMAKE_CURRENT_BINARY_DIR}/shader-cache")
add_executable(warplife-view-emulated)
target_link_libraries(warplife-view-emulated PRIVATE warplife_viewer warplife_cuda_emulated)
add_dependencies(window_tests warplife-view warplife-view-emulated)

# Xlib's macros, such as None and Status, must not reach other files.
set_source_files_properties(desk.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

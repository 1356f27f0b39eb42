warplife_test(library_tests SOURCES analysis_test.cpp bulk_cells_test.cpp install_test.cpp simulation_test.cpp
  LIBRARIES warplife::warplife warplife_test_process)
target_compile_definitions(library_tests PRIVATE
  WARPLIFE_SOURCE="${PROJECT_SOURCE_DIR}" WARPLIFE_BUILD="${PROJECT_BINARY_DIR}"
  WARPLIFE_CMAKE="${CMAKE_COMMAND}" WARPLIFE_CTEST="${CMAKE_CTEST_COMMAND}")
add_dependencies(library_tests warplife_installables)

# libwarplife.so holds the whole engine and the CUDA runtime, and shows only what host/include declares. Its users
# need no more than GMP.
add_library(warplife_library SHARED
  analysis.cpp bulk_cells.cpp output.cpp simulation.cpp simulation_state.cpp soup_search.cpp translate.cpp)
add_library(warplife::warplife ALIAS warplife_library)
set_target_properties(warplife_library PROPERTIES
  OUTPUT_NAME warplife EXPORT_NAME warplife VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_include_directories(warplife_library PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(warplife_library PUBLIC cxx_std_20)
target_compile_definitions(warplife_library PRIVATE WARPLIFE_VERSION="${PROJECT_VERSION}")
target_link_libraries(warplife_library PUBLIC PkgConfig::GMPXX PRIVATE warplife_services warplife_cuda)
target_link_options(warplife_library PRIVATE LINKER:--exclude-libs,ALL)
if(NOT WARPLIFE_SANITIZE)  # Clang leaves a sanitizer's runtime to the program.
  target_link_options(warplife_library PRIVATE LINKER:--no-undefined)
endif()

# The package `warplife`: the extension _core, which binds the public header, and the Python that makes it pleasant.
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The Python module needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

set(package_folder "${PROJECT_BINARY_DIR}/python/warplife")
set(package_files
  __init__.py _arguments.py _arrays.py _core.pyi _errors.py _options.py _pictures.py _progress.py _results.py
  _search.py _simulation.py py.typed)

# nanobind's own sources are not written to be joined.
set(unity_build ${CMAKE_UNITY_BUILD})
set(CMAKE_UNITY_BUILD OFF)
# The stable ABI takes effect from Python 3.12 and CMake 3.26.
nanobind_add_module(warplife_python STABLE_ABI NB_SUPPRESS_WARNINGS gil.cpp long_call.cpp module.cpp turns.cpp)
target_link_libraries(warplife_python PRIVATE warplife_library warplife_settings Threads::Threads)
set_target_properties(warplife_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package_folder}" INSTALL_RPATH "$ORIGIN" UNITY_BUILD "${unity_build}")

file(MAKE_DIRECTORY "${package_folder}")
foreach(name IN LISTS package_files)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/warplife/${name}" "${package_folder}/${name}" SYMBOLIC)
endforeach()

# Only `cmake --install --component python` installs these. A wheel holds no links, so the library takes its SONAME.
set(in_package DESTINATION warplife COMPONENT python EXCLUDE_FROM_ALL)
list(TRANSFORM package_files PREPEND warplife/)
install(FILES ${package_files} ${in_package})
install(TARGETS warplife_python LIBRARY ${in_package})
install(PROGRAMS "$<TARGET_FILE:warplife_library>" RENAME "$<TARGET_SONAME_FILE_NAME:warplife_library>" ${in_package})

find_package(GTest REQUIRED)
include(GoogleTest)

# Most of a test's compile time goes on GoogleTest's headers, so each program is one translation unit.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Test cases take longer to optimise than to run. The reference, which does the work in them, is optimised.
add_library(warplife_test_settings INTERFACE)
target_compile_options(warplife_test_settings INTERFACE -O0)
if(WARPLIFE_SANITIZE MATCHES address)
  target_compile_definitions(warplife_test_settings INTERFACE WARPLIFE_ADDRESS_SANITIZER)
endif()

# warplife_test(NAME SOURCES ... [LIBRARIES ...]) builds tests/NAME and registers each of its cases with CTest.
# LIBRARIES names the layer under test, if that is above the model.
function(warplife_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(${name} PRIVATE warplife_test_settings)
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} warplife_test_support GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

# warplife_pytest(NAME FILE... [ENVIRONMENT NAME=VALUE...]) registers a run of pytest with CTest, in a build that has
# Python. The tests find the programs in the folder that WARPLIFE_BIN names.
function(warplife_pytest name)
  cmake_parse_arguments(ARG "" "" "ENVIRONMENT" ${ARGN})
  if(NOT WARPLIFE_PYTHON)
    return()
  endif()
  add_test(NAME ${name} COMMAND "${Python_EXECUTABLE}" -m pytest -q -rs -p no:cacheprovider ${ARG_UNPARSED_ARGUMENTS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS pytest
    ENVIRONMENT "WARPLIFE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${PROJECT_BINARY_DIR}/python;${ARG_ENVIRONMENT}")
endfunction()

add_subdirectory(support)
add_subdirectory(kernels)
add_subdirectory(base)
add_subdirectory(model)
add_subdirectory(compile)
add_subdirectory(engines)
add_subdirectory(io/formats)
add_subdirectory(io/checkpoint)
add_subdirectory(io/images)
add_subdirectory(io/rules)
add_subdirectory(io/fuzz)
add_subdirectory(services/analysis)
add_subdirectory(services/census)
add_subdirectory(services/request)
add_subdirectory(services/search)
add_subdirectory(services/session)
add_subdirectory(services/timeline)
add_subdirectory(apps/cli)
add_subdirectory(apps/bench)
add_subdirectory(apps/library)
add_subdirectory(apps/python)
add_subdirectory(apps/web)
add_subdirectory(golly)
add_subdirectory(scripts)
add_subdirectory(races)
if(WARPLIFE_VIEWER)
  add_subdirectory(viewer)
endif()

cmake_minimum_required(VERSION 3.22)

# CMake's own message would not tell a user of pip what to install.
if(SKBUILD)
  find_program(WARPLIFE_ANY_COMPILER NAMES c++ g++ clang++)
  if(NOT WARPLIFE_ANY_COMPILER AND NOT DEFINED ENV{CXX} AND NOT CMAKE_CXX_COMPILER)
    message(FATAL_ERROR "warplife needs a C++ compiler. On Debian or Ubuntu, install one with:\n"
      "  sudo apt-get install g++\n")
  endif()
endif()

project(warplife VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A fast, exact Game of Life engine")

option(WARPLIFE_CUDA "Build the CUDA back end if the toolkit is found" ON)
option(WARPLIFE_PROGRAMS "Build the programs, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(WARPLIFE_VIEWER "Build the viewer" ${WARPLIFE_PROGRAMS})
option(WARPLIFE_MPI "Build warplife-mpi if MPI is found" ${WARPLIFE_PROGRAMS})
option(WARPLIFE_TESTS "Build the tests, the CUDA emulator and the benchmarks" ${WARPLIFE_PROGRAMS})
option(WARPLIFE_PYTHON "Build the Python module for Python_EXECUTABLE, which must have nanobind" OFF)
option(WARPLIFE_WERROR "Treat warnings as errors" OFF)
set(WARPLIFE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)
include(cmake/Embed.cmake)

# Each layer is one library, which links only those below it. See docs/architecture.md.
add_subdirectory(kernels)
add_subdirectory(host)

if(WARPLIFE_PROGRAMS)
  if(WARPLIFE_VIEWER)
    add_subdirectory(viewer)
  endif()
  add_subdirectory(bench)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()

# These have no hot loops, so optimising their instrumented code would take longer than the tests do to run it.
foreach(target warplife_cli warplife_bench warplife_session warplife_viewer warplife_web)
  if(WARPLIFE_SANITIZE AND TARGET ${target})
    target_compile_options(${target} PRIVATE -O0)
  endif()
endforeach()

if(WARPLIFE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

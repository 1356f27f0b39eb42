# The libraries that the engine and the Python module need. The programs, the tests and MPI find their own.
#
# `pip install` comes here without the scripts, so all that is missing is named at once, as Debian's packages.

set(missing_packages)

macro(warplife_need_package debian_package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages ${debian_package})
  endif()
endmacro()

macro(warplife_need_module debian_package prefix module)
  if(PkgConfig_FOUND)
    pkg_check_modules(${prefix} QUIET IMPORTED_TARGET ${ARGN} ${module})
  endif()
  if(NOT ${prefix}_FOUND)
    list(APPEND missing_packages ${debian_package})
  endif()
endmacro()

find_package(Threads REQUIRED)
warplife_need_package(pkg-config PkgConfig)
warplife_need_package(libfmt-dev fmt)
warplife_need_package(libgif-dev GIF 5)
warplife_need_package(libpng-dev PNG)
warplife_need_package(libtbb-dev TBB)
warplife_need_package(nlohmann-json3-dev nlohmann_json)
warplife_need_package(zlib1g-dev ZLIB)
warplife_need_module(libgmp-dev GMPXX gmpxx GLOBAL)
warplife_need_module(libhwy-dev HWY libhwy)
warplife_need_module(libmd-dev LIBMD libmd)
warplife_need_module(libzip-dev LIBZIP libzip)
warplife_need_module(libzstd-dev ZSTD libzstd)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h)
  if(NOT XBYAK_INCLUDE_DIR)
    list(APPEND missing_packages libxbyak-dev)
  endif()
endif()

if(WARPLIFE_PYTHON)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.26)
    set(stable_abi OPTIONAL_COMPONENTS Development.SABIModule)
  endif()
  warplife_need_package(python3-dev Python 3.10 COMPONENTS Interpreter Development.Module ${stable_abi})
endif()

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "warplife needs packages that were not found. On Debian or Ubuntu, install them with:\n"
    "  sudo apt-get install ${missing_packages}\n")
endif()

# CPack: a tarball of everything, and Debian packages. warplife-mpi has its own, so that only its users get Open MPI.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "warplife-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The warplife maintainers")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)

# The Python module goes only into the wheel.
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
list(REMOVE_ITEM CPACK_COMPONENTS_ALL python)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME warplife)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "Runs, views and analyses patterns of Life and other cellular automata,\nfrom the command line or from C++.")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "libgmp-dev, pkgconf")
if(TARGET warplife-view)
  # GLFW loads this at run time, where dpkg-shlibdeps cannot see it.
  set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS libgl1)
endif()

set(CPACK_DEBIAN_MPI_PACKAGE_NAME warplife-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "Runs one board across MPI ranks.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "warplife (= ${PROJECT_VERSION}), openmpi-bin")

include(CPack)

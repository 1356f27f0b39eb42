# What `cmake --install` lays out. Nothing in the tree names its prefix, so it can be moved.

include(CMakePackageConfigHelpers)
set(packaging "${CMAKE_CURRENT_LIST_DIR}/packaging")

# All that is installed, without the tests.
add_custom_target(warplife_installables ALL DEPENDS warplife_library)

# A program comes with a manual page, which it writes itself, and with completion for bash.
function(warplife_install_program program)
  set(page "${PROJECT_BINARY_DIR}/man/${program}.1")
  add_custom_command(OUTPUT "${page}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/man"
    COMMAND ${program} --manual > "${page}"
    DEPENDS ${program})
  add_custom_target(${program}_manual DEPENDS "${page}")
  add_dependencies(warplife_installables ${program}_manual)
  install(TARGETS ${program})
  install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${packaging}/completion.bash" RENAME ${program}
          DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
endfunction()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
warplife_install_program(warplife)
set(built_in_packages libboost-dev libcli11-dev libglm-dev libhwy-dev libxbyak-dev nlohmann-json3-dev)

if(TARGET warplife-view)
  warplife_install_program(warplife-view)
  list(APPEND built_in_packages fonts-font-awesome fonts-inter libimgui-dev libstb-dev python3-glad)
  install(FILES "${packaging}/warplife.desktop" DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
  install(FILES "${packaging}/warplife.xml" DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages")
  install(FILES "${packaging}/warplife.svg" DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
endif()

if(TARGET warplife-mpi)
  # It cannot describe itself without starting MPI, which a machine that only builds may not allow.
  install(TARGETS warplife-mpi COMPONENT mpi)
  add_dependencies(warplife_installables warplife-mpi)
endif()

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/warplife")
install(TARGETS warplife_library EXPORT warplife-targets)
install(DIRECTORY host/include/ TYPE INCLUDE)
install(EXPORT warplife-targets NAMESPACE warplife:: DESTINATION "${config_folder}")
write_basic_package_version_file(warplife-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${packaging}/warplife-config.cmake" "${PROJECT_BINARY_DIR}/warplife-config-version.cmake"
        DESTINATION "${config_folder}")

install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC)
install(FILES "${packaging}/third-party.md" TYPE DOC)
foreach(package IN LISTS built_in_packages)
  file(REAL_PATH "/usr/share/doc/${package}/copyright" copyright)
  install(FILES "${copyright}" RENAME ${package} DESTINATION "${CMAKE_INSTALL_DOCDIR}/licences" OPTIONAL)
endforeach()

# An interpreter that was built without a sanitizer cannot load a library that has one.
if(NOT WARPLIFE_SANITIZE)
  warplife_pytest(python_tests . ENVIRONMENT "WARPLIFE_BUILD=${PROJECT_BINARY_DIR}" "WARPLIFE_CMAKE=${CMAKE_COMMAND}")
endif()

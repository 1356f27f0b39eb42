# These run none of the project's compiled code, so the sanitizers have nothing to find in them.
if(WARPLIFE_SANITIZE)
  return()
endif()

foreach(suite Choice Fetch Packages Jobs)
  add_test(NAME Setup.${suite} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/setup_test.py" ${suite})
  set_tests_properties(Setup.${suite} PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endforeach()

add_test(NAME GpuCheck.OnStandIns COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/gpu_check_test.py")
set_tests_properties(GpuCheck.OnStandIns PROPERTIES TIMEOUT 600)

add_test(NAME Lint.Layers COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py")

if(WARPLIFE_PYTHON)
  foreach(linter flake8 mypy)
    add_test(NAME Lint.${linter} COMMAND "${Python_EXECUTABLE}" -m ${linter} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  endforeach()
endif()
warplife_pytest(Packaging packaging_test.py ENVIRONMENT "WARPLIFE_BUILD=${PROJECT_BINARY_DIR}")

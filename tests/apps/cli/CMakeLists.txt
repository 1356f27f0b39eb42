warplife_test(cli_units
  SOURCES job_state_test.cpp presentation_test.cpp search_progress_test.cpp intervals_test.cpp
  LIBRARIES warplife_cli warplife_cuda_absent warplife_test_process)

warplife_test(cli_tests
  SOURCES census_command_test.cpp commands_test.cpp files_test.cpp fixture.cpp interruption_test.cpp refusals_test.cpp
          resume_test.cpp run_test.cpp search_test.cpp signals_test.cpp states_test.cpp timing_test.cpp
  LIBRARIES warplife_services warplife_test_process GIF::GIF PNG::PNG nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE WARPLIFE_VERSION="${PROJECT_VERSION}" WARPLIFE_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(cli_tests warplife warplife-emulated)

warplife_pytest(cli_files test_arrays.py test_figures.py)

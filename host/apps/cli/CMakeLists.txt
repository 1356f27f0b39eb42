find_package(CLI11 REQUIRED)

# All of the command line but `main`. The viewer and warplife-mpi take from it what they need.
add_library(warplife_cli STATIC
  board_options.cpp
  by_soup_file.cpp
  census_command.cpp
  checkpoint_lock.cpp
  console.cpp
  doctor_command.cpp
  film_file.cpp
  film_region.cpp
  identify_command.cpp
  interrupt.cpp
  job_state.cpp
  json.cpp
  manual.cpp
  output_checks.cpp
  outputs.cpp
  patterns_command.cpp
  program.cpp
  progress.cpp
  run_command.cpp
  run_loop.cpp
  run_settings.cpp
  search_command.cpp
  search_progress.cpp
  search_settings.cpp
  search_summary.cpp
  stats_file.cpp
  summary.cpp
  team.cpp
  version.cpp
  view_command.cpp
  append_file.cpp
  intervals.cpp
  time_limit.cpp)
target_link_libraries(warplife_cli PUBLIC warplife_services PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(warplife_cli PRIVATE WARPLIFE_VERSION="${PROJECT_VERSION}")

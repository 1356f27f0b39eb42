find_package(glm REQUIRED)

# The viewer's behaviour, which needs no window.
add_library(warplife_session STATIC
  actions.cpp
  activity.cpp
  any_case.cpp
  builtin_parts.cpp
  camera.cpp
  clip.cpp
  credit.cpp
  document.cpp
  editor.cpp
  evolution.cpp
  file_browser.cpp
  file_preview.cpp
  file_search.cpp
  file_worker.cpp
  floating.cpp
  folder.cpp
  folder_scanner.cpp
  forecast.cpp
  frame_painter.cpp
  ghost.cpp
  gpu_choice.cpp
  hexagon_outline.cpp
  hexagons.cpp
  job_runner.cpp
  latest_task.cpp
  margins.cpp
  navigator.cpp
  notices.cpp
  object_list.cpp
  part_library.cpp
  paste_mode.cpp
  playback.cpp
  previews.cpp
  readouts.cpp
  recovery.cpp
  recovery_folder.cpp
  screens.cpp
  selection_count.cpp
  session.cpp
  session_browsing.cpp
  session_files.cpp
  session_input.cpp
  settings.cpp
  settings_file.cpp
  shading.cpp
  shapes.cpp
  speed.cpp
  tabs.cpp
  thumbnail.cpp
  trails.cpp
  trends.cpp
  user_files.cpp)
target_link_libraries(warplife_session PUBLIC warplife_services glm::glm PRIVATE nlohmann_json::nlohmann_json)
# Its JSON header is slow to compile, and it seldom changes.
set_source_files_properties(settings_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

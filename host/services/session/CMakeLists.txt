find_package(glm REQUIRED)

# The viewer's behaviour, which needs no window.
add_library(warplife_session STATIC
  actions.cpp
  camera.cpp
  clip.cpp
  document.cpp
  editor.cpp
  evolution.cpp
  floating.cpp
  forecast.cpp
  ghost.cpp
  latest_task.cpp
  margins.cpp
  paste_mode.cpp
  selection_count.cpp
  shapes.cpp
  job_runner.cpp
  activity.cpp
  file_browser.cpp
  file_preview.cpp
  file_search.cpp
  folder.cpp
  folder_scanner.cpp
  previews.cpp
  gpu_choice.cpp
  hexagon_outline.cpp
  hexagons.cpp
  navigator.cpp
  notices.cpp
  object_list.cpp
  playback.cpp
  readouts.cpp
  screens.cpp
  session.cpp
  session_browsing.cpp
  session_files.cpp
  session_input.cpp
  speed.cpp
  trails.cpp
  trends.cpp
  frame_painter.cpp
  shading.cpp
  thumbnail.cpp
  credit.cpp
  settings.cpp
  builtin_parts.cpp
  file_worker.cpp
  part_library.cpp
  recovery.cpp
  recovery_folder.cpp
  settings_file.cpp
  user_files.cpp
  tabs.cpp)
target_link_libraries(warplife_session PUBLIC warplife_services glm::glm PRIVATE nlohmann_json::nlohmann_json)
# Its JSON header is slow to compile, and it seldom changes.
set_source_files_properties(settings_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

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
  folder.cpp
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
  tabs.cpp)
target_link_libraries(warplife_session PUBLIC warplife_services glm::glm)

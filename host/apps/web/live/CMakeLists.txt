# What browsers are shown and may do. It knows no sockets.
add_library(warplife_live STATIC
  audience.cpp
  board_files.cpp
  board_log.cpp
  client_camera.cpp
  command_queue.cpp
  commands.cpp
  fields.cpp
  frame_encoder.cpp
  live_board.cpp
  live_job.cpp
  live_search.cpp
  update_writer.cpp)
target_link_libraries(warplife_live PUBLIC warplife_session PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(warplife_live PRIVATE ZLIB_CONST)

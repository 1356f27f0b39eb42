add_library(warplife_main OBJECT main.cpp)
target_link_libraries(warplife_main PUBLIC warplife_cli warplife_web warplife_bench)

add_executable(warplife)
target_link_libraries(warplife PRIVATE warplife_main warplife_cuda warplife_baselines)

if(WARPLIFE_TESTS)
  add_executable(warplife-emulated)
  target_link_libraries(warplife-emulated PRIVATE warplife_main warplife_cuda_emulated warplife_baselines_emulated)
endif()

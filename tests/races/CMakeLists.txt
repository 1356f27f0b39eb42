# Only scripts/races builds and runs this program. Other builds declare it so that the lint knows how to compile it.
add_executable(races_test EXCLUDE_FROM_ALL boards_test.cpp browsers_test.cpp session_test.cpp)
set_target_properties(races_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(races_test PRIVATE warplife_live warplife_cuda_absent warplife_test_process
                      warplife_test_settings GTest::gtest_main)

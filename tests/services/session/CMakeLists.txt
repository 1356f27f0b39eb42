warplife_test(session_tests
  SOURCES building_test.cpp ghost_test.cpp
          camera_test.cpp document_test.cpp editing_test.cpp gpu_choice_test.cpp object_list_test.cpp
          playback_test.cpp readouts_test.cpp screens_test.cpp session_test.cpp trails_test.cpp
          activity_test.cpp file_browser_test.cpp shading_test.cpp thumbnail_test.cpp
          parts_test.cpp recovery_test.cpp tabs_test.cpp
  LIBRARIES warplife_session warplife_cuda_absent warplife_test_process)

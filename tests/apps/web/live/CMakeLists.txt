warplife_test(live_tests
  SOURCES board_test.cpp clients_test.cpp frames_test.cpp job_test.cpp refusals_test.cpp
  LIBRARIES warplife_live warplife_cuda_absent warplife_test_process nlohmann_json::nlohmann_json ZLIB::ZLIB
            PkgConfig::LIBZIP)

warplife_test(auto_test SOURCES auto_test.cpp counting_test.cpp read_meter_test.cpp referee_test.cpp
              stopwatch_test.cpp subjects.cpp
              LIBRARIES warplife_backend_suite warplife_services warplife_cuda_absent)

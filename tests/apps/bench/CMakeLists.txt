warplife_test(bench_tests SOURCES ../cli/fixture.cpp bench_test.cpp measurement_test.cpp
              LIBRARIES warplife_bench warplife_cuda_absent warplife_baselines_absent warplife_test_process
                        nlohmann_json::nlohmann_json)
add_dependencies(bench_tests warplife warplife-emulated)

warplife_test(format_tests
  SOURCES archive_test.cpp array_test.cpp builtin_test.cpp clean_files_test.cpp messy_files_test.cpp refusal_test.cpp
          cropping_test.cpp states_test.cpp tables_test.cpp write_test.cpp
  LIBRARIES warplife_io warplife_engines PkgConfig::LIBZIP warplife_test_process)

add_library(warplife_services STATIC)
target_link_libraries(warplife_services PUBLIC warplife_engines warplife_io)

add_subdirectory(analysis)
add_subdirectory(census)
add_subdirectory(request)
add_subdirectory(search)
add_subdirectory(timeline)

# These two are libraries of their own, so that only warplife-mpi needs MPI, and only the programs glm.
if(TARGET warplife_cluster)
  add_subdirectory(cluster)
endif()
if(WARPLIFE_PROGRAMS)
  add_subdirectory(session)
endif()

# They stay apart in a unity build, so that a program that opens no board need not link a CUDA back end.
set_source_files_properties(request/board_request.cpp search/search_engines.cpp timeline/look_ahead.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

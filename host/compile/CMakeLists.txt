add_library(warplife_compile STATIC
  annealing.cpp
  circuit_builder.cpp
  cpu_circuit.cpp
  cpu_range.cpp
  cpu_rule.cpp
  decomposition.cpp
  family_circuit.cpp
  gate_list.cpp
  gpu_circuit.cpp
  gpu_plane_rule.cpp
  gpu_range_rule.cpp
  gpu_rule.cpp
  native_table.cpp
  neighbour_logic.cpp
  neighbourhood_table.cpp
  netlist.cpp
  ptx_holes.cpp
  rule_program.cpp
  rule_tuner.cpp
  simd_choice.cpp
  sweep_program.cpp
  synthesis.cpp
  tree_circuit.cpp)
target_link_libraries(warplife_compile PUBLIC warplife_model warplife_kernels)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_include_directories(warplife_compile SYSTEM PRIVATE "${XBYAK_INCLUDE_DIR}")
endif()

target_sources(warplife_model PRIVATE bands.cpp block.cpp cell_source.cpp cells.cpp quadtree.cpp quadtree_centring.cpp soup_id.cpp
  stack.cpp torus.cpp reflection.cpp state_array.cpp)
target_link_libraries(warplife_model PRIVATE PkgConfig::LIBMD)

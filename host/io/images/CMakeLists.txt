target_sources(warplife_io PRIVATE gif.cpp picture.cpp png.cpp state_colours.cpp svg.cpp theme.cpp video.cpp)
target_link_libraries(warplife_io PRIVATE GIF::GIF PNG::PNG)

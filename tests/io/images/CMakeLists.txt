warplife_test(picture_tests SOURCES picture_test.cpp LIBRARIES warplife_io warplife_engines GIF::GIF PNG::PNG)

target_sources(warplife_io PRIVATE
  apgcode.cpp archive_contents.cpp builtin.cpp cell_buffer.cpp clipping.cpp encoding.cpp file_kind.cpp file_rule.cpp
  format_parser.cpp gzip.cpp life106_parser.cpp macrocell_parser.cpp macrocell_writer.cpp marks.cpp mcell_parser.cpp
  notes.cpp pattern_builder.cpp picture_parser.cpp picture_writer.cpp read.cpp replacing.cpp rle_parser.cpp rle_pen.cpp
  rle_writer.cpp unpack_limit.cpp write.cpp writers.cpp zip_archive.cpp arrays.cpp cropping.cpp npy.cpp pbm.cpp)
target_link_libraries(warplife_io PRIVATE ZLIB::ZLIB PkgConfig::LIBZIP)

# Each file in patterns/ becomes an entry of the table in builtin.cpp.
file(GLOB pattern_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/patterns/*.rle")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pattern_files})
list(TRANSFORM pattern_files REPLACE ".*/(.*)\\.rle$" "\\1" OUTPUT_VARIABLE pattern_names)
list(SORT pattern_names)
set(pattern_table "")
foreach(name IN LISTS pattern_names)
  file(READ "${PROJECT_SOURCE_DIR}/patterns/${name}.rle" rle)
  string(APPEND pattern_table "{\"${name}\", R\"rle(${rle})rle\"},\n")
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/builtin_patterns.inc" CONTENT "@pattern_table@" @ONLY)
target_include_directories(warplife_io PRIVATE "${PROJECT_BINARY_DIR}/generated")
target_compile_definitions(warplife_io PRIVATE ZLIB_CONST)

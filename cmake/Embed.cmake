# warplife_embed(TARGET HEADER NAME FILE ...) builds each FILE into TARGET, where `std::string_view wl::assets::NAME()`
# gives its bytes. HEADER declares those functions.
function(warplife_embed target header)
  set(code "#include \"${header}\"\n")
  set(files)
  while(ARGN)
    list(POP_FRONT ARGN name file)
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND files "${file}")
    string(APPEND code "
asm(R\"(
  .pushsection .rodata
  .balign 16
wl_${name}_begin: .incbin \"${file}\"
wl_${name}_end:
  .popsection
)\");
extern \"C\" [[gnu::visibility(\"hidden\")]] const char wl_${name}_begin[], wl_${name}_end[];
std::string_view wl::assets::${name}() { return {wl_${name}_begin, wl_${name}_end}; }
")
    # A compiler cache cannot see through .incbin, so the source itself must change with the file.
    file(SHA1 "${file}" hash)
    string(APPEND code "// ${hash}\nstatic_assert(sizeof \"${hash}\" > 1);\n")
  endwhile()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "${code}" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

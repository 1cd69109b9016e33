# The prefix's include folder also holds native system headers, which Emscripten must not see. This one links to the
# header-only libraries alone.
set(library_headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${library_headers})
foreach(library nlohmann fast_float ankerl)
  file(CREATE_LINK ${ROWREX_TOOLS}/include/${library} ${library_headers}/${library} SYMBOLIC)
endforeach()

add_library(header_libraries INTERFACE)
target_include_directories(header_libraries SYSTEM INTERFACE ${library_headers})

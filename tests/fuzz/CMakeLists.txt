# One program for all targets, since linking takes longer than a short run.
file(GLOB targets CONFIGURE_DEPENDS *.cpp)
add_executable(rowrex_fuzz ${targets})
set_target_properties(rowrex_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(rowrex_fuzz PRIVATE ../cpp)
target_link_libraries(rowrex_fuzz PRIVATE rowrex)
target_link_options(rowrex_fuzz PRIVATE -fsanitize=fuzzer)
# The harness's own branches are no coverage.
target_compile_options(rowrex_fuzz PRIVATE -fno-sanitize-coverage=inline-8bit-counters,indirect-calls,trace-cmp,pc-table)

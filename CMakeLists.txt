# Configured by scripts/cmake.mjs, which installs the tools first. Emscripten builds the module that the package
# ships; the native compiler builds the Catch2 tests and the fuzzers, which share one library with sanitizers.
cmake_minimum_required(VERSION 3.25)
project(rowrex LANGUAGES CXX)

set(ROWREX_TOOLS "" CACHE PATH "The conda prefix that holds ANTLR and the libraries")
set(ROWREX_ANTLR_RUNTIME "" CACHE PATH "The source of the ANTLR 4.9 C++ runtime")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(EMSCRIPTEN)
  include(cmake/Optimization.cmake)
else()
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -ffile-prefix-map=${ROWREX_TOOLS}/=)
set(warnings -Wall -Wextra -Wno-missing-field-initializers -Wno-missing-designated-field-initializers -Werror)

include(cmake/Libraries.cmake)
include(cmake/Parser.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(rowrex STATIC ${sources})
target_include_directories(rowrex PUBLIC src)
target_compile_options(rowrex PUBLIC ${warnings} ${sanitizers})
target_link_libraries(rowrex PUBLIC header_libraries PRIVATE rowrex_parser)

if(EMSCRIPTEN)
  add_subdirectory(wasm)
  optimize_row_code()
else()
  add_subdirectory(tests/cpp)
  add_subdirectory(tests/fuzz)
endif()

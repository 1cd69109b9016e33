# rowrex_parser: the ANTLR runtime, and the code that ANTLR generates from grammar/.
set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB grammars CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/grammar/*.g4)
foreach(grammar ${grammars})
  get_filename_component(name ${grammar} NAME_WE)
  set(stem ${generated}/${name})
  list(APPEND generated_sources ${stem}Lexer.cpp ${stem}Parser.cpp)
  add_custom_command(
    OUTPUT ${stem}Lexer.cpp ${stem}Parser.cpp ${stem}Lexer.h ${stem}Parser.h
    COMMAND ${ROWREX_TOOLS}/bin/antlr4 -Dlanguage=Cpp -Werror -no-listener -package rowrex::grammar -o ${generated} ${name}.g4
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/grammar
    DEPENDS ${grammar}
    COMMENT "Generating the ${name} parser")
endforeach()

# As one unity file the runtime compiles ten times faster.
file(GLOB_RECURSE runtime_sources ${ROWREX_ANTLR_RUNTIME}/runtime/src/*.cpp)
list(FILTER runtime_sources EXCLUDE REGEX "InterpreterDataReader") # Unused, and needs real streams.
add_library(antlr_runtime STATIC ${runtime_sources})
set_target_properties(antlr_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(antlr_runtime SYSTEM PUBLIC ${ROWREX_ANTLR_RUNTIME}/runtime/src)
target_compile_definitions(antlr_runtime PUBLIC ANTLR4CPP_STATIC)
set(antlr_options -Oz -w "SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/antlr_scope_guard.h")
target_compile_options(antlr_runtime PRIVATE ${antlr_options})
if(EMSCRIPTEN)
  target_compile_options(antlr_runtime PRIVATE -include ${CMAKE_CURRENT_LIST_DIR}/antlr_without_iostreams.h)
endif()
target_link_libraries(antlr_runtime PRIVATE $<$<PLATFORM_ID:Linux>:uuid>)

add_library(rowrex_parser STATIC ${generated_sources})
target_include_directories(rowrex_parser SYSTEM PUBLIC ${generated})
target_include_directories(rowrex_parser PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(rowrex_parser PRIVATE ${antlr_options})
target_link_libraries(rowrex_parser PUBLIC antlr_runtime)

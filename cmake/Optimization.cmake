# How the WebAssembly build trades size for speed. Code is built for size unless a list here names it.
add_compile_options(-Oz -DNDEBUG -fwasm-exceptions -msimd128)

# Seeing the whole program, the linker drops the virtual functions that nothing calls, which are much of ANTLR.
add_compile_options(-flto -fwhole-program-vtables -fvirtual-function-elimination)
# It would also merge each function that has one caller into it, for which LLVM grants a bonus of 15000. The giants that
# result compress worse and run slower.
add_link_options(-Wl,-mllvm,-inline-threshold=-14950)

# Sets the flags of the files that match some patterns. A later call overrides an earlier one.
function(optimize flags)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${files} DIRECTORY ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/wasm
                              PROPERTIES COMPILE_OPTIONS "${flags}")
endfunction()

function(optimize_row_code)
  # What runs once a row or once a state needs its small functions inlined.
  optimize(-Os src/core/*.cpp src/exec/*.cpp src/expr/*.cpp src/expr/*/*.cpp src/match/*.cpp
           src/pattern/*_automaton.cpp wasm/import.cpp wasm/export.cpp wasm/js_host.cpp wasm/js_stream.cpp)
  # The inner loops need SIMD too. V8 unrolls them itself.
  optimize("-O2;-fno-unroll-loops"
           src/core/column.cpp src/core/grouping.cpp src/core/sorting.cpp
           src/exec/aggregate.cpp src/exec/frame_aggregate.cpp src/exec/join.cpp src/exec/window.cpp
           src/expr/*_evaluator.cpp src/expr/logic.cpp src/expr/aggregates/basic.cpp src/expr/functions/operators.cpp
           src/match/*.cpp src/match/stream/*.cpp src/exec/stream_clock.cpp wasm/value_survey.cpp)
  # In those folders, these run once a query, a push or a batch.
  optimize(-Os src/match/failure_memo.cpp src/match/recognize.cpp src/match/window_pattern.cpp src/match/reach.cpp)
  optimize(-Oz src/core/error.cpp src/core/excerpt.cpp src/core/host.cpp src/core/limits.cpp src/core/type.cpp
           src/exec/execute.cpp src/expr/builder.cpp src/expr/expr.cpp src/expr/registry.cpp src/expr/signature.cpp
           src/expr/substitute.cpp src/expr/user_functions.cpp src/match/quick_tests.cpp)
endfunction()

file(GLOB bindings CONFIGURE_DEPENDS *.cpp)
add_executable(rowrex_module ${bindings})
set_target_properties(rowrex_module PROPERTIES OUTPUT_NAME module RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rowrex_module PRIVATE rowrex embind)

# The glue has no Node imports and never looks for the binary, which wasm/src/instantiate.ts hands to it.
target_link_options(rowrex_module PRIVATE
  -O2 -fwasm-exceptions -msimd128 -Wno-version-check
  -sMODULARIZE -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
  -sEXPORTED_RUNTIME_METHODS=HEAPU8 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=2MB
  # Binaryen would merge every function that has one caller into it. V8 allocates registers badly in the giants that
  # result, and cannot switch to optimised code while one is running.
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=400)

#pragma once

// What the engine's methods have in common. wasm/src/arguments.ts is the other half.

#include <vector>

#include "boundary.h"
#include "core/run_context.h"
#include "syntax/query_text.h"

namespace rowrex::wasm {

std::vector<std::string> stringsOf(const val& array);
QueryText queryTextOf(uintptr_t message);
RunOptions runOptionsOf(const val& options);

}  // namespace rowrex::wasm

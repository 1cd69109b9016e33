#pragma once

// Results as typed arrays that JavaScript owns. wasm/src/module.d.ts describes their shapes.

#include "boundary.h"
#include "exec/execute.h"

namespace rowrex::wasm {

val exportResult(const QueryResult& result, std::string_view queryText);

inline bool isSafeInteger(int64_t value) {
  constexpr uint64_t kLargest = (uint64_t{1} << 53) - 1;
  return static_cast<uint64_t>(value) + kLargest <= 2 * kLargest;
}

/// Times and intervals become milliseconds.
double toJsNumber(Type type, Cell cell);

}  // namespace rowrex::wasm

#pragma once

// Results on their way out. wasm/src/read-result.ts is the other half.

#include "boundary.h"
#include "exec/execute.h"

namespace rowrex::wasm {

/// Lists where the parts of a result are, for JavaScript to copy, and returns the address of that list. They last until
/// `releaseResult`.
uintptr_t exportResult(QueryResult result, std::string_view queryText);
ROWREX_EXPORT void releaseResult();

inline bool isSafeInteger(int64_t value) {
  constexpr uint64_t kLargest = (uint64_t{1} << 53) - 1;
  return static_cast<uint64_t>(value) + kLargest <= 2 * kLargest;
}

/// Times and intervals become milliseconds.
double toJsNumber(Type type, Cell cell);

}  // namespace rowrex::wasm

#include "heap.h"

#include <emscripten/bind.h>
#include <malloc.h>

#include "boundary.h"
#include "core/text.h"

extern "C" size_t malloc_set_footprint_limit(size_t bytes);

/// Embind copies strings in with `malloc`, and would write to address 0 if that failed. See wasm/src/instantiate.ts.
ROWREX_EXPORT void* allocateOrThrow(size_t bytes) { return ::operator new(bytes); }

namespace rowrex::wasm {
namespace {

/// Enough for two copies of the longest query.
constexpr size_t kHeadroomBytes = size_t{8} << 20;

bool holdsHeadroom = false;
uint32_t limitMiB = 4096;

void limitMemory(uint32_t mebibytes) {
  limitMiB = mebibytes;
  malloc_set_footprint_limit(size_t{mebibytes} << 20);
}

size_t usedBytes() { return static_cast<size_t>(mallinfo().uordblks); }

}  // namespace

Headroom::Headroom() {
  if (holdsHeadroom) return;
  block_ = ::operator new(kHeadroomBytes);
  holdsHeadroom = true;
}

Headroom::~Headroom() {
  if (block_ == nullptr) return;
  ::operator delete(block_);
  holdsHeadroom = false;
}

Error outOfMemory() {
  return {Phase::Limit,
          {"out_of_memory",
           concat("the engine has used up its ", limitMiB, " MiB of memory"),
           {},
           "dispose of tables that are no longer needed, push the rows to `engine.stream` a part at a time, or run the "
           "query on Trino with `engine.translate`"}};
}

EMSCRIPTEN_BINDINGS(heap) {
  emscripten::function("limitMemory", &limitMemory);
  emscripten::function("usedBytes", &usedBytes);
}

}  // namespace rowrex::wasm

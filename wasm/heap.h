#pragma once

// The engine's heap: its limit, and what happens there.

#include "core/error.h"

namespace rowrex::wasm {

/// Holds some memory back from a call into the core. However full that call leaves the heap, there is then room to
/// describe its failure, and for the arguments of the next.
class Headroom {
 public:
  Headroom();
  Headroom(const Headroom&) = delete;
  Headroom& operator=(const Headroom&) = delete;
  ~Headroom();

 private:
  /// Null in a call inside another.
  void* block_ = nullptr;
};

Error outOfMemory();

}  // namespace rowrex::wasm

#pragma once

// Hashes for the tables that rows go through. The library's own need 128-bit products, which WebAssembly has to
// emulate.

#include <cstdint>
#include <string_view>

namespace rowrex {

/// No two keys collide.
struct WordHash {
  using is_avalanching = void;  // NOLINT(readability-identifier-naming)
  uint64_t operator()(uint64_t key) const { return mixed(mixed(key ^ key >> 32)); }

  static uint64_t mixed(uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15;
    return bits ^ bits >> 32;
  }
};

struct BytesHash {
  using is_avalanching = void;  // NOLINT(readability-identifier-naming)
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
  uint64_t operator()(std::string_view bytes) const;
};

}  // namespace rowrex

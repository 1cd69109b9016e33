#pragma once

// Tests some values at once. A loop that stops at the first hit stops at a place that the processor cannot predict.

#include <bit>
#include <cstdint>
#include <cstring>

namespace rowrex {

inline constexpr uint32_t kLanes = 16;

/// A bit for each of the kLanes values from here on, set if its bits under `mask` are `wanted`.
template <class T>
[[gnu::always_inline]] inline uint32_t lanesWhere(const void* values, T mask, T wanted) {
  constexpr uint32_t kWidth = 16 / sizeof(T);
  typedef T Values __attribute__((vector_size(16)));
  typedef bool Bits __attribute__((ext_vector_type(kWidth)));
  uint32_t found = 0;
#pragma clang loop unroll(full)
  for (uint32_t first = 0; first < kLanes; first += kWidth) {
    Values some;
    std::memcpy(&some, static_cast<const T*>(values) + first, sizeof some);
    const Bits bits = __builtin_convertvector((some & mask) == wanted, Bits);
    found |= (__builtin_bit_cast(uint8_t, bits) & ((1U << kWidth) - 1)) << first;
  }
  return found;
}

}  // namespace rowrex

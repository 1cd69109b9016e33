#pragma once

// Tests some values at once. A loop that stops at the first hit stops at a place that the processor cannot predict.

#include <cstdint>
#include <cstring>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

namespace rowrex {

inline constexpr uint32_t kLanes = 16;

/// A bit for each of the kLanes values from here on, set if its bits under `mask` are `wanted`.
template <class T>
[[gnu::always_inline]] inline uint32_t lanesWhere(const void* values, T mask, T wanted) {
#ifdef __wasm_simd128__
  const auto load = [=](int index) { return wasm_v128_load(static_cast<const v128_t*>(values) + index); };
  const auto eight = [=](int index) {
    if constexpr (sizeof(T) == 2) {
      return wasm_i16x8_eq(load(index) & wasm_u16x8_splat(mask), wasm_u16x8_splat(wanted));
    } else {
      const auto four = [=](int at) {
        return wasm_i32x4_eq(load(at) & wasm_u32x4_splat(mask), wasm_u32x4_splat(wanted));
      };
      return wasm_i16x8_narrow_i32x4(four(2 * index), four(2 * index + 1));
    }
  };
  return wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(eight(0), eight(1)));
#else
  uint32_t found = 0;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    T value;
    std::memcpy(&value, static_cast<const T*>(values) + lane, sizeof value);
    found |= ((value & mask) == wanted ? 1U : 0U) << lane;
  }
  return found;
#endif
}

}  // namespace rowrex

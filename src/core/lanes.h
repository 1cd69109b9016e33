#pragma once

// Works on some values at once. A short loop of varying length ends at a place that the processor cannot predict.

#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

namespace rowrex {

inline constexpr uint32_t kLanes = 16;

/// Gathers one bit of each of the kLanes values from here on.
template <uint32_t kBit>
[[gnu::always_inline]] inline uint32_t lanesWith(const uint32_t* values) {
#ifdef __wasm_simd128__
  const auto four = [=](int at) { return wasm_i32x4_shl(wasm_v128_load(values + at), std::countl_zero(kBit)); };
  return wasm_i8x16_bitmask(
      wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(four(0), four(4)), wasm_i16x8_narrow_i32x4(four(8), four(12))));
#else
  uint32_t found = 0;
  for (uint32_t lane = 0; lane < kLanes; ++lane) found |= ((values[lane] & kBit) != 0 ? 1U : 0U) << lane;
  return found;
#endif
}

/// A bit for each of the kLanes bytes from here on that is not zero.
[[gnu::always_inline]] inline uint32_t lanesNotZero(const void* bytes) {
#ifdef __wasm_simd128__
  return wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(bytes), wasm_i8x16_splat(0))) ^ UINT16_MAX;
#else
  uint32_t found = 0;
  for (uint32_t lane = 0; lane < kLanes; ++lane)
    found |= (static_cast<const uint8_t*>(bytes)[lane] != 0 ? 1U : 0U) << lane;
  return found;
#endif
}

/// A bit for each of the kLanes 16-bit values from here on, set if its bits under `mask` are `wanted`.
[[gnu::always_inline]] inline uint32_t lanesWhere(const void* values, uint16_t mask, uint16_t wanted) {
#ifdef __wasm_simd128__
  const auto eight = [=](int index) {
    const v128_t loaded = wasm_v128_load(static_cast<const v128_t*>(values) + index);
    return wasm_i16x8_eq(loaded & wasm_u16x8_splat(mask), wasm_u16x8_splat(wanted));
  };
  return wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(eight(0), eight(1)));
#else
  uint32_t found = 0;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    uint16_t value = 0;
    std::memcpy(&value, static_cast<const uint16_t*>(values) + lane, sizeof value);
    found |= ((value & mask) == wanted ? 1U : 0U) << lane;
  }
  return found;
#endif
}

/// Writes the upper 16 bits of each of kLanes values.
[[gnu::always_inline]] inline void copyHighHalves(const uint32_t* values, void* halves) {
  using Wide [[gnu::vector_size(16)]] = uint16_t;
  for (uint32_t lane = 0; lane < kLanes; lane += 8) {
    Wide low;
    Wide high;
    std::memcpy(&low, values + lane, sizeof low);
    std::memcpy(&high, values + lane + 4, sizeof high);
    const Wide picked = __builtin_shufflevector(low, high, 1, 3, 5, 7, 9, 11, 13, 15);
    std::memcpy(static_cast<uint16_t*>(halves) + lane, &picked, sizeof picked);
  }
}

using FourLanes [[gnu::vector_size(16)]] = uint32_t;

/// Writes `four`, `four + step` and so on: `count` values, and then up to kLanes more that mean nothing.
[[gnu::always_inline]] inline void fillAhead(void* values, uint32_t count, FourLanes four, FourLanes step) {
  auto* next = static_cast<uint32_t*>(values);
  const uint32_t* end = next + count;
  do {
#pragma clang loop unroll(full)
    for (uint32_t lane = 0; lane < kLanes; lane += 4, four += step) std::memcpy(next + lane, &four, sizeof four);
    next += kLanes;
  } while (next < end);
}

/// The same for `first`, `first + 1` and so on.
[[gnu::always_inline]] inline void countAhead(uint32_t* values, uint32_t count, uint32_t first) {
  fillAhead(values, count, FourLanes{0, 1, 2, 3} + first, FourLanes{} + 4);
}

}  // namespace rowrex

// Integers as 64 bits in two's complement.
#include <algorithm>

#include "expr/kernel.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

constexpr Problem kNegativeShift{"invalid_argument", "cannot shift by a negative number of bits"};
constexpr Problem kTooFewBits{"invalid_argument", "the width must be from 2 to 64 bits, and hold the number"};

int64_t bitwiseAnd(int64_t x, int64_t y) { return x & y; }
int64_t bitwiseOr(int64_t x, int64_t y) { return x | y; }
int64_t bitwiseXor(int64_t x, int64_t y) { return x ^ y; }
int64_t bitwiseNot(int64_t x) { return ~x; }

using Shifted = Checked<int64_t, kNegativeShift>;

Shifted shiftLeft(int64_t x, int64_t bits) { return {bits < 64 ? x << (bits & 63) : 0, bits < 0}; }
Shifted shiftRight(int64_t x, int64_t bits) {
  return {bits < 64 ? static_cast<int64_t>(static_cast<uint64_t>(x) >> (bits & 63)) : 0, bits < 0};
}
Shifted shiftRightSigned(int64_t x, int64_t bits) { return {x >> std::clamp<int64_t>(bits, 0, 63), bits < 0}; }

Checked<int64_t, kTooFewBits> countBits(int64_t x, int64_t width) {
  if (width < 2 || width > 64) return {0, true};
  const int64_t atTop = x << (64 - width);
  return {std::popcount(static_cast<uint64_t>(atTop)), atTop >> (64 - width) != x};
}

constexpr auto kFunctions = std::to_array<Function>({
    {"bitwise_and(x: bigint, y: bigint) -> bigint", "The bits that are set in both.", strictBody<bitwiseAnd>()},
    {"bitwise_or(x: bigint, y: bigint) -> bigint", "The bits that are set in either.", strictBody<bitwiseOr>()},
    {"bitwise_xor(x: bigint, y: bigint) -> bigint", "The bits that are set in just one.", strictBody<bitwiseXor>()},
    {"bitwise_not(x: bigint) -> bigint", "Flips all 64 bits.", strictBody<bitwiseNot>()},
    {"bitwise_left_shift(x: bigint, bits: bigint) -> bigint", "Shifts left, dropping what leaves the 64 bits.",
     strictBody<shiftLeft>()},
    {"bitwise_right_shift(x: bigint, bits: bigint) -> bigint", "Shifts right, filling with zeros.",
     strictBody<shiftRight>()},
    {"bitwise_right_shift_arithmetic(x: bigint, bits: bigint) -> bigint", "Shifts right, keeping the sign.",
     strictBody<shiftRightSigned>()},
    {"bit_count(x: bigint, width: bigint) -> bigint", "How many bits are set when `x` is written in `width` bits.",
     strictBody<countBits>()},
});

constexpr auto kAliases = std::to_array<Alias>(
    {{"bitand", "bitwise_and"}, {"bitor", "bitwise_or"}, {"bitxor", "bitwise_xor"}, {"bitnot", "bitwise_not"}});

}  // namespace

void addBitFunctions(Registry& registry) { registry.add("Bits", kFunctions, kAliases); }

}  // namespace rowrex

#pragma once

// Checked arithmetic on numbers and times, for operators and functions alike.

#include <cmath>

#include "core/calendar.h"
#include "expr/kernel.h"

namespace rowrex {

template <class Test, class Number>
bool compareNumbers(Number a, Number b) {
  return Test()(a, b);
}

inline double widened(int64_t value) { return static_cast<double>(value); }
inline double absReal(double x) { return std::abs(x); }
inline double addReals(double a, double b) { return a + b; }
inline double subtractReals(double a, double b) { return a - b; }
inline double multiplyReals(double a, double b) { return a * b; }
inline Checked<double, kDivisionByZero> divideReals(double a, double b) { return {a / b, b == 0}; }

// Overflow is read off the signs, since the compiler's own checks are not vectorised.
inline Checked<int64_t> addIntegers(int64_t a, int64_t b) {
  const auto sum = static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  return {sum, ((a ^ sum) & (b ^ sum)) < 0};
}

inline Checked<int64_t> subtractIntegers(int64_t a, int64_t b) {
  const auto difference = static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
  return {difference, ((a ^ b) & (a ^ difference)) < 0};
}

inline Checked<int64_t> multiplyIntegers(int64_t a, int64_t b) {
  if (a == static_cast<int32_t>(a) && b == static_cast<int32_t>(b)) return {a * b, false};
  int64_t product = 0;
  const bool overflowed = __builtin_mul_overflow(a, b, &product);
  return {product, overflowed};
}

inline Checked<int64_t> negateInteger(int64_t a) { return subtractIntegers(0, a); }
inline Checked<int64_t> absInteger(int64_t x) { return x < 0 ? negateInteger(x) : Checked<int64_t>{x, false}; }

inline Checked<int64_t> inTimeRange(Checked<int64_t> time) {
  return {time.value, time.failed || !isInTimeRange(time.value)};
}
inline Checked<int64_t> orOverflow(std::optional<int64_t> value) { return {value.value_or(0), !value}; }

inline Checked<int64_t> later(int64_t time, int64_t interval) { return inTimeRange(addIntegers(time, interval)); }
inline Checked<int64_t> earlier(int64_t time, int64_t interval) {
  return inTimeRange(subtractIntegers(time, interval));
}
inline Checked<int64_t> monthsLater(int64_t time, int64_t months) { return orOverflow(addMonths(time, months)); }

}  // namespace rowrex

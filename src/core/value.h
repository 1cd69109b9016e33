#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/arena.h"
#include "core/error.h"
#include "core/type.h"

namespace rowrex {

/// Every value is eight bytes while it is computed on: an integer, a double's bits, or a pointer. NULL's cell is 0.
using Cell = int64_t;

/// A failure, such as a division by zero, travels as a value, and is raised only where that value is needed.
enum class State : uint8_t { Valid = 0, Null = 1, Failed = 2 };

struct Value {
  Cell cell = 0;
  State state = State::Null;

  Value() = default;
  Value(Cell cell, State state) : cell(cell), state(state) {}
  Value(const Value&) = default;
  /// Field by field. The default is one 16-byte move, which stalls if the fields were only just written.
  Value& operator=(const Value& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    cell = other.cell;
    state = other.state;
    return *this;
  }

  static Value ofInteger(int64_t value) { return {value, State::Valid}; }
  static Value ofBoolean(bool value) { return ofInteger(value ? 1 : 0); }
  static Value ofReal(double value) { return ofInteger(std::bit_cast<Cell>(value)); }
  static Value ofText(std::string_view text, Arena& arena);
  /// Copies the elements, but not what they point to.
  static Value ofArray(std::span<const Value> elements, Arena& arena);
  static Value ofFailure(const Error& error, Arena& arena);

  bool isValid() const { return state == State::Valid; }
  bool isNull() const { return state == State::Null; }
  bool isFailed() const { return state == State::Failed; }
  bool isTrue() const { return isValid() && cell != 0; }
  bool isFalse() const { return isValid() && cell == 0; }

  int64_t integer() const { return cell; }
  double real() const { return std::bit_cast<double>(cell); }
  std::string_view text() const { return items<char>(); }
  std::span<const Value> elements() const { return items<Value, std::span<const Value>>(); }

  /// Throws the error of a failed value.
  [[noreturn]] void raise() const;
  const Value& orRaise() const {
    if (isFailed()) raise();
    return *this;
  }

 private:
  /// Texts and arrays point to a 64-bit count, followed by their items.
  template <class Item, class View = std::string_view>
  View items() const {
    const auto* count = reinterpret_cast<const uint64_t*>(static_cast<uintptr_t>(cell));
    return {reinterpret_cast<const Item*>(count + 1), static_cast<size_t>(*count)};
  }
};

/// An unsigned key that orders as the double does, with NaN last and the two zeros equal.
inline uint64_t orderedBits(double value) {
  const auto bits = std::bit_cast<uint64_t>(value + 0.0);
  if (value != value) return UINT64_MAX;
  return bits ^ (static_cast<uint64_t>(static_cast<int64_t>(bits) >> 63) | uint64_t{1} << 63);
}

/// A total order with NULL last: negative, zero or positive.
int compareValues(Type type, Value a, Value b);
/// Equal for values that compare as equal. Valid values that are neither text nor arrays never collide.
uint64_t hashValue(Type type, Value value);
/// A copy that depends on nothing but the arena.
Value copyValue(Type type, Value value, Arena& arena);
/// As CAST to VARCHAR gives it.
std::string formatValue(Type type, Value value);

/// For ordered and hashed containers of values.
struct ValueLess {
  Type type;
  bool operator()(Value a, Value b) const { return compareValues(type, a, b) < 0; }
};
struct ValueEqual {
  Type type;
  bool operator()(Value a, Value b) const { return compareValues(type, a, b) == 0; }
};
struct ValueHash {
  Type type;
  uint64_t operator()(Value value) const { return hashValue(type, value); }
};

}  // namespace rowrex

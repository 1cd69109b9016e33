#pragma once

// From one plain function of one row, these templates make both halves of a Body: the call that a match condition
// makes, and the loop over a batch, which the compiler turns into SIMD instructions.

#include <bit>
#include <tuple>
#include <utility>

#include "expr/expr.h"

namespace rowrex {

/// Why a Checked result can fail.
struct Problem {
  const char* code;
  const char* message;
};

inline constexpr Problem kOverflow{"overflow", "the result is too large for its type"};
inline constexpr Problem kDivisionByZero{"division_by_zero", "division by zero"};

/// The result of an operation that can fail. The operation must be safe on any input, NULL's zero included.
template <class T, const Problem& kProblem = kOverflow>
struct Checked {
  static constexpr const Problem& kWhy = kProblem;
  T value;
  bool failed;
};

namespace detail {

template <class T>
T fromCell(Cell cell) {
  if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(cell);
  } else {
    return static_cast<T>(cell);
  }
}

template <class T>
Cell toCell(T result) {
  if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<Cell>(result);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<Cell>(result);
  } else {
    return toCell(result.value);
  }
}

template <class T>
bool hasFailed([[maybe_unused]] T result) {
  if constexpr (std::is_arithmetic_v<T>) {
    return false;
  } else {
    return result.failed;
  }
}

template <class F>
struct Traits;
template <class R, class... A>
struct Traits<R (*)(A...)> {
  static constexpr size_t kArity = sizeof...(A);
  template <size_t kIndex>
  using Argument = std::tuple_element_t<kIndex, std::tuple<A...>>;
};

template <auto kOp, class Indices = std::make_index_sequence<Traits<decltype(kOp)>::kArity>>
struct Lift;

template <auto kOp, size_t... kIndex>
struct Lift<kOp, std::index_sequence<kIndex...>> {
  template <class... Cells>
  [[gnu::always_inline]] static auto apply(Cells... cells) {
    return kOp(fromCell<typename Traits<decltype(kOp)>::template Argument<kIndex>>(cells)...);
  }

  static Value runStrict(const Call& call) {
    const auto result = apply(call[kIndex].cell...);
    if constexpr (!std::is_arithmetic_v<decltype(result)>) {
      if (result.failed) return call.fail(result.kWhy.code, result.kWhy.message);
    }
    return Value::ofInteger(toCell(result));
  }

  static bool shortcutStrict(const Value* const* arguments, Value& value) {
    if (!(arguments[kIndex]->isValid() && ...)) return false;
    const auto result = apply(arguments[kIndex]->cell...);
    value = Value::ofInteger(toCell(result));
    return !hasFailed(result);
  }

  static bool loopStrict(const KernelCall& call) {
    const std::array inputs{call.arguments[kIndex].cells...};
    Cell* __restrict cells = call.cells;
    Cell failed = 0;
    for (size_t row = 0, count = call.count; row < count; ++row) {
      const auto result = apply(inputs[kIndex][row]...);
      cells[row] = toCell(result);
      failed |= hasFailed(result) ? 1 : 0;
    }
    return failed == 0;
  }

  static Value runOnValues(const Call& call) { return kOp(call[kIndex]...); }

  static bool loopOnValues(const KernelCall& call) {
    const std::array inputs{call.arguments[kIndex]...};
    Cell* __restrict cells = call.cells;
    State* __restrict states = call.states;
    const size_t count = call.count;
    if (states == nullptr) {
      for (size_t row = 0; row < count; ++row) cells[row] = kOp(Value::ofInteger(inputs[kIndex].cells[row])...).cell;
      return true;
    }
    for (size_t row = 0; row < count; ++row) {
      const Value result = kOp(inputs[kIndex][row]...);
      cells[row] = result.cell;
      states[row] = result.state;
    }
    return true;
  }
};

}  // namespace detail

/// For a function of `int64_t`, `double` and `bool` that returns one of them, plain or Checked.
template <auto kOp>
constexpr Body strictBody() {
  return {detail::Lift<kOp>::runStrict, Body::Sees::Values, detail::Lift<kOp>::loopStrict,
          detail::Lift<kOp>::shortcutStrict};
}

/// For a function of Values that gives a valid result whenever all of them are valid.
template <auto kOp>
constexpr Body valueBody(Body::Sees sees) {
  return {detail::Lift<kOp>::runOnValues, sees, detail::Lift<kOp>::loopOnValues};
}

}  // namespace rowrex

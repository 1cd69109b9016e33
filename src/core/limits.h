#pragma once

// What rowrex refuses, and where. docs/limits.md lists the same figures.

#include <cstddef>
#include <cstdint>

#include "core/error.h"

namespace rowrex {

inline constexpr size_t kMaxQueryBytes = 1'000'000;
/// Parentheses, CASEs and subqueries inside one another.
inline constexpr int kMaxNesting = 100;
/// Operators that feed one another, as in `a + b + c + …`.
inline constexpr uint32_t kMaxExpressionDepth = 1000;
inline constexpr uint32_t kMaxExpressionSize = 1'000'000;
inline constexpr size_t kMaxSources = 1000;
/// Queries that feed one another. Binding and running a plan both recurse on it.
inline constexpr int kMaxQueryDepth = 200;
/// Repeating `*` in nested queries doubles the columns each time.
inline constexpr size_t kMaxColumns = 100'000;
inline constexpr size_t kMaxPatternVariables = 10'000;
inline constexpr size_t kMaxNfaStates = 500'000;
/// Steps spent on listing each position's successors, which also bounds the lists' size.
inline constexpr size_t kMaxClosureSteps = 20'000'000;
/// For all patterns of a query together.
inline constexpr size_t kMaxPatternBytes = size_t{1} << 27;
inline constexpr size_t kMaxValueBytes = size_t{1} << 28;

/// The limits that a caller may set for one query.
struct Limits {
  uint64_t dfaCacheBytes = uint64_t{32} << 20;
  /// Zero stands for a budget that grows with the input.
  uint64_t backtrackSteps = 0;
  uint64_t outputRows = 100'000'000;

  uint64_t backtrackBudget(uint64_t rows) const;
  /// For the result and for every table on the way to it.
  void checkOutputRows(uint64_t rows) const;
};

/// For one text or array.
void checkValueSize(uint64_t bytes);
[[noreturn]] void refuseLargeExpression(Span span);
[[noreturn]] void refuseLargePlan(Span span);

}  // namespace rowrex

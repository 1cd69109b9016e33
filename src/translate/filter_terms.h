#pragma once

#include "translate/filter.h"

namespace rowrex::filter {

/// A filter without NOT, whose tests each have a column first, and values that pyarrow compares as SQL does. All that
/// matters of a term is for which rows it is true.
struct Term {
  enum class Op : uint8_t { Always, Never, And, Or, Compare, In, IsNull, Like };

  Op op = Op::Always;
  std::vector<Term> parts;
  Operand column;
  std::string comparison;
  /// What is compared with, the list, or LIKE's pattern as a regular expression. None is NULL.
  std::vector<Operand> values;
  /// A negated In or Like is not true for NULL either. In a double column, NaN counts as NULL.
  bool negated = false;
  Span span;
};

/// pyarrow nests a chain of ANDs or ORs as deep as it is long, and recurses on it. Version 25 crashes by 10,000.
inline constexpr size_t kDeepestForPyarrow = 4'000;

Term termOf(const Filter& filter);

}  // namespace rowrex::filter

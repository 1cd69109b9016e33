#pragma once

// What several families of functions need.

#include <cmath>

#include "core/text.h"
#include "expr/registry.h"

namespace rowrex {

Value invalid(const Call& call, std::string_view message);
/// Expands a call that changes nothing.
const Expr* firstArgument(ExprBuilder& builder, Exprs arguments, Span span);

/// The values that are not NULL as one text. `forNull`, unless it is NULL itself, stands for the others.
Value joinValues(const Call& call, Type type, std::span<const Value> values, Value separator, Value forNull = {});
std::vector<Value> argumentsOf(const Call& call);

/// `sign` is 1 to look for the largest value and -1 for the smallest. As in Trino, NaN is neither.
inline bool beats(Type type, Value value, Value best, int sign) {
  if (type == Kind::Double)
    return (sign > 0 ? value.real() > best.real() : value.real() < best.real()) || std::isnan(best.real());
  if (!type.isIndirect()) return sign > 0 ? value.cell > best.cell : value.cell < best.cell;
  return compareValues(type, value, best) * sign > 0;
}

}  // namespace rowrex

#pragma once

#include "expr/registry.h"
#include "translate/trino/sql.h"

namespace rowrex::trino {

/// Each of `names` has a space on either side.
bool isAmong(std::string_view name, std::string_view names);
/// Converts the arguments as the overload that they fit asks, and gives its result's type.
Type resolveCall(ExprBuilder& builder, const Registry::Entry& entry, Sqls& arguments, Span span);
/// A built-in function or operator, by any of its names.
Sql callFunction(ExprBuilder& builder, std::string_view name, Sqls arguments, Span span);
/// `results` has one more entry than `conditions`: the ELSE.
Sql choose(ExprBuilder& builder, const Sqls& conditions, Sqls results, Span span);

/// What a division by zero is written as, since Trino lets doubles be divided by zero.
inline constexpr std::string_view kDivisionByZero = "1 / 0";

}  // namespace rowrex::trino

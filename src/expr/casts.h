#pragma once

#include <optional>

#include "expr/builder.h"

namespace rowrex {

/// The call that gives a column without values the type that its use asks for. Unlike a CAST, it says nothing of what
/// would happen to values.
inline constexpr std::string_view kAssumeType = "assume type";

bool canCast(Type from, Type to);
/// `orNull` is TRY_CAST.
const Expr* castTo(ExprBuilder& builder, const Expr* value, Type to, Span span, bool orNull = false);

/// How much of a stretch it is to pass a value where another type is wanted: 0 for none, empty if it takes a CAST.
std::optional<int> coercionCost(const Expr& value, Type to);
/// For a value that has a `coercionCost`.
const Expr* coerce(ExprBuilder& builder, const Expr* value, Type to);

/// The type that all the values fit. A text literal beside a time counts as a time.
std::optional<Type> unifiedType(std::span<const Expr* const> values);
/// Converts the values to that type, or raises an error that says `purpose` cannot be done, as in "compare".
Type unify(ExprBuilder& builder, std::span<const Expr*> values, std::string_view purpose, Span span);

/// Raises a failed constant now, as a mistake in the query's text.
const Expr* checkedLiteral(const Expr* literal);

}  // namespace rowrex

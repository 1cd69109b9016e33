#pragma once

// Casts, and the conversions that rowrex makes by itself. Where a value's type is not known, the SQL either asks
// Trino's `typeof`, or is of a form that Trino rejects for the types that it would get wrong.

#include "syntax/ast.h"
#include "translate/trino/sql.h"

namespace rowrex::trino {

/// `orNull` is TRY_CAST.
Sql cast(ExprBuilder& builder, const Sql& value, Type to, Span span, bool orNull = false);
/// With what a CAST can say besides the type, as in `VARCHAR(n)`.
Sql cast(ExprBuilder& builder, const ast::Expr& written, const Sql& value);
/// The value as an argument that the registry has converted to `shape`.
Sql coerced(ExprBuilder& builder, const Sql& value, const Expr* shape);
/// A date as a timestamp, since Trino takes no hours of a date. Other values stay as they are.
Sql withTimeOfDay(ExprBuilder& builder, const Sql& time);

/// Fills a form that compares its operands with one another.
Sql compare(ExprBuilder& builder, std::string_view form, Sqls operands, Span span);
/// Converts values that one result is chosen from, and gives that result's type.
Type unifyChoices(ExprBuilder& builder, Sqls& values, Span span);

}  // namespace rowrex::trino

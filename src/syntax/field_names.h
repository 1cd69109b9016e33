#pragma once

// Nested fields are columns with dots in their names.

#include <span>

#include "syntax/ast.h"

namespace rowrex::ast {

/// The field that the columns which Hamelin's lowering adds lie under. No table has it.
inline Name helperField() { return {"_rowrex", "_ROWREX", true}; }
/// A path as the one name of its column.
Name oneName(std::span<const Name> path);
/// Whether a name is the prefix, or that of a field under it. Everything lies under an empty name.
bool isAtOrUnder(const Name& name, const Name& prefix);
/// What follows the prefix and its dot in a name that is at or under it.
Name restOf(const Name& name, const Name& prefix);
/// The name of the field `rest` under `prefix`. Either may be empty.
Name nestedName(const Name& prefix, const Name& rest);

inline bool isCase(const Expr& expr) { return expr.op == Expr::Op::Operator && expr.text == "case"; }

}  // namespace rowrex::ast

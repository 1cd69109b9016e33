#pragma once

#include "syntax/ast.h"

namespace rowrex {

/// A filter as the tree that a WHERE would have, but with each column's name in one part.
ast::Expr parseFilter(std::string_view text);

/// Whether a column of this name can go without quotes, both in a filter and in SQL.
bool isPlainName(std::string_view name);

}  // namespace rowrex

#pragma once

#include "translate/trino/expr_writer.h"

namespace rowrex::trino {

/// The columns of one of Hamelin's SELECT lists. See ast::ByField.
std::vector<Output> outputsByField(ExprWriter& expressions, const ast::Select& select);

}  // namespace rowrex::trino

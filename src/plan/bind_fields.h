#pragma once

// Settles what Hamelin's trees leave open until the columns are known.

#include "core/function_ref.h"
#include "plan/binder.h"

namespace rowrex {

/// Whether an input may have a column that its scope does not list.
using MayHave = FunctionRef<bool(PathView)>;

/// The columns of a SELECT with `byField`, each as one value.
std::vector<ast::NamedExpr> listFields(Binder& binder, const Scope& input, const ast::Select& select, MayHave mayHave);
/// For a SELECT with `byField`, whose input is filtered already.
Bound bindByField(Binder& binder, const ast::Select& select, const Bound& input, std::span<const ast::SortKey> orderBy);
Bound bindUnionByName(Binder& binder, std::vector<Bound> parts, Span span);
/// The output of a clause with `keepsFirstRow`.
Bound withFirstRow(Binder& binder, const ast::Recognize& written, plan::Node* node, const Scope& input);

}  // namespace rowrex

#pragma once

// Settles what Hamelin's trees leave open until the columns are known.

#include "plan/binder.h"

namespace rowrex {

/// For a SELECT with `byField`, whose input is filtered already.
Bound bindByField(Binder& binder, const ast::Select& select, const Bound& input, std::span<const ast::SortKey> orderBy);
Bound bindUnionByName(Binder& binder, std::vector<Bound> parts, Span span);
/// The output of a clause with `keepsFirstRow`.
Bound withFirstRow(Binder& binder, const ast::Recognize& written, plan::Node* node, const Scope& input);

}  // namespace rowrex

#pragma once

#include "plan/binder.h"

namespace rowrex {

/// Binds what MATCH_RECOGNIZE and a window's pattern have in common. It may add to `inputColumns`, which are to be
/// computed on the input first.
MatchClause bindRowPattern(Binder& binder, const ast::RowPattern& pattern, const Scope& input, bool inWindow,
                           std::span<plan::SortKey> orderBy, std::vector<Computed>& inputColumns);

}  // namespace rowrex

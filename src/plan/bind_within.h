#pragma once

#include "plan/binder.h"

namespace rowrex {

/// The bound alone, which must be a positive constant number or interval.
Distance bindBound(Binder& binder, const ast::Expr& bound);

/// If it measures the first sort key, that is made a plain column, by way of `inputColumns`.
Within bindWithin(Binder& binder, const ast::Within& written, const Scope& input, std::span<plan::SortKey> orderBy,
                  std::vector<Computed>& inputColumns);

}  // namespace rowrex

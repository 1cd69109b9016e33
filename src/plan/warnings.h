#pragma once

// Row patterns that are legal, but cannot mean what was written.

#include "plan/match_expr_binder.h"

namespace rowrex {

/// `A AS x > LAST(A.x)`. The reads are those of one conjunct of the variable's condition.
void warnOfSelfComparison(const ast::Expr& condition, std::span<const MatchExprBinder::CellRead> reads,
                          std::string_view variable, std::vector<Diagnostic>& warnings);
/// `PATTERN (A B) DEFINE A AS x > B.x`.
void warnOfUnmatchedVariables(const MatchClause& clause, const PatternNames& names, VariableId defined,
                              const Expr& condition, std::vector<Diagnostic>& warnings);
/// `PATTERN (A | A B)`.
void warnOfShadowedBranches(const MatchClause& clause, std::vector<Diagnostic>& warnings);

}  // namespace rowrex

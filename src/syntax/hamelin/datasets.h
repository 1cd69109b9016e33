#pragma once

#include "syntax/hamelin/rows.h"

namespace rowrex::hamelin {

/// Rows that a pattern variable can take. A variable may have several.
struct Dataset {
  VariableId variable = 0;
  Rows rows;
};

/// What places a row in a MATCH, as it is written.
struct MatchKeys {
  std::vector<ast::Expr> partition;
  std::vector<ast::Expr> order;
  /// Set if WITHIN may measure another column than the first sort key.
  std::optional<ast::Name> time;
};

/// The input of a MATCH.
struct SharedRows {
  /// Those in any of the datasets.
  Rows rows;
  /// Over the same columns. Those that share a row agree on its keys.
  std::vector<Dataset> datasets;
  /// What WITHIN measures, if `MatchKeys::time` is set.
  std::optional<ast::Expr> time;
  /// Keeps equal sort keys in the order of the input.
  std::vector<ast::Expr> tieBreakers;
};

SharedRows shareRows(std::vector<Dataset> datasets, const MatchKeys& keys, Span span, Lowering& lowering);

/// Cuts datasets that read several tables into one for each, where that lets them share rows.
std::vector<Dataset> splitUnions(std::vector<Dataset> datasets, Span span, Lowering& lowering);
/// Whether their conditions show that no row is in both.
bool areDisjoint(const Rows& a, const Rows& b);

}  // namespace rowrex::hamelin

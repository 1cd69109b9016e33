#pragma once

#include <optional>

#include "expr/registry.h"
#include "translate/trino/sql.h"

namespace rowrex::trino {

/// A call of an aggregate, and what its place allows.
struct Aggregation {
  Sqls arguments;
  std::optional<Sql> filter;
  bool distinct = false;
  bool ignoreNulls = false;
  /// Only under GROUP BY does Trino take DISTINCT and ORDER BY in an aggregate.
  bool isGrouped = false;
  SortKeys orderBy;
  /// For `COUNT(A.*)`: the variable.
  std::string variable;
  /// What goes around each aggregate that it takes, such as `FINAL` and `OVER`.
  std::string before;
  std::string after;
  Span span;
};

Sql callAggregate(ExprBuilder& builder, const Registry::Entry& entry, Aggregation call);

}  // namespace rowrex::trino

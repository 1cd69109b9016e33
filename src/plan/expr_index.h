#pragma once

#include <map>
#include <optional>

#include "expr/expr.h"

namespace rowrex {

/// Remembers the columns that expressions have been given, by what the expressions compute.
class ExprIndex {
 public:
  /// The column of an earlier expression that computes the same, or else `id`, which is now this one's.
  ColumnId add(const Expr* expr, ColumnId id);
  std::optional<ColumnId> find(const Expr& expr);

 private:
  uint64_t hashOf(const Expr& expr);

  std::map<uint64_t, std::vector<Computed>> entries_;
  /// A search of every part of an expression would otherwise hash the inner parts again and again.
  std::map<const Expr*, uint64_t> hashes_;
};

}  // namespace rowrex

#include "plan/expr_index.h"

namespace rowrex {

ColumnId ExprIndex::add(const Expr* expr, ColumnId id) {
  if (const auto known = find(*expr)) return *known;
  entries_[hashOf(*expr)].push_back({id, expr});
  return id;
}

std::optional<ColumnId> ExprIndex::find(const Expr& expr) {
  const auto candidates = entries_.find(hashOf(expr));
  if (candidates == entries_.end()) return std::nullopt;
  for (const Computed& candidate : candidates->second) {
    if (sameExpr(*candidate.value, expr)) return candidate.id;
  }
  return std::nullopt;
}

uint64_t ExprIndex::hashOf(const Expr& expr) {
  if (expr.op == Expr::Op::Column) return static_cast<uint64_t>(expr.column);
  if (expr.isConstant()) return expr.constant.isValid() ? hashValue(expr.type, expr.constant) : 0;
  if (const auto known = hashes_.find(&expr); known != hashes_.end()) return known->second;
  uint64_t hash = std::hash<std::string_view>()(expr.name);
  for (const Expr* argument : expr.arguments) hash = (hash + hashOf(*argument)) * 0x9E3779B97F4A7C15 ^ (hash >> 29);
  return hashes_[&expr] = hash;
}

}  // namespace rowrex

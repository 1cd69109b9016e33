#pragma once

#include "core/function_ref.h"
#include "expr/logic.h"
#include "plan/binder.h"

namespace rowrex {

/// Binds expressions over the rows of a scope. Subclasses add what a SELECT list or a row pattern allows besides.
class ExprBinder {
 public:
  /// `place` names where the expressions stand, as in "WHERE".
  ExprBinder(Binder& binder, const Scope& scope, std::string_view place)
      : binder_(binder), scope_(scope), place_(place) {}
  ExprBinder(const ExprBinder&) = delete;
  ExprBinder& operator=(const ExprBinder&) = delete;
  virtual ~ExprBinder() = default;

  const Expr* bind(const ast::Expr& expr);
  Exprs bindAll(std::span<const ast::Expr> exprs);
  const Expr* bindCondition(const ast::Expr& expr) { return asCondition(builder(), bind(expr), place_); }
  std::vector<plan::SortKey> bindSortKeys(std::span<const ast::SortKey> keys);

  /// `afterArguments` is called before the aggregate's ORDER BY and FILTER are bound.
  AggregateCall bindAggregate(
      const ast::Expr& call, const Registry::Entry& entry, FunctionRef<void()> afterArguments = [] {});

  /// Whether the name is that of a column here.
  virtual bool knows(PathView path) const { return scope_.find(path) != nullptr; }

  Binder& binder() const { return binder_; }
  ExprBuilder& builder() const { return binder_.builder(); }
  const Scope& scope() const { return scope_; }
  std::string_view place() const { return place_; }

 protected:
  virtual const Expr* bindColumn(PathView path);
  virtual const Expr* bindCall(const ast::Expr& call);
  /// For a call with OVER, and for a window's measure.
  virtual const Expr* bindWindowed(const ast::Expr& expr);

 private:
  const Expr* bindNode(const ast::Expr& expr);
  const Expr* bindColumnIfPresent(const ast::Expr& column);
  const Expr* bindOperator(const ast::Expr& expr);
  const Expr* bindSubquery(const ast::Expr& expr);
  const Expr* bindParameter(const ast::Expr& expr);

  Binder& binder_;
  const Scope& scope_;
  std::string_view place_;
};

/// A constant whole number that is not negative, such as an offset. `what` names it in errors.
uint64_t bindCount(Binder& binder, const ast::Expr& expr, std::string_view what);
/// For `ORDER BY 2`: the index of that output column. An open table has no known order of columns, and no rows for
/// which it would matter, so beyond the other columns the number stays a constant.
std::optional<size_t> ordinalOf(const ast::Expr& expr, const Scope& output);
/// Refuses DISTINCT, ORDER BY, FILTER and IGNORE NULLS on a call that is no aggregate.
void refuseAggregateClauses(const ast::Expr& call, bool takesIgnoreNulls = false);
void checkArgumentCount(const ast::Expr& call, size_t fewest, size_t most);

}  // namespace rowrex

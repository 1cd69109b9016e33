#pragma once

#include "core/function_ref.h"
#include "plan/special_calls.h"
#include "translate/trino/aggregates.h"
#include "translate/trino/relation.h"

namespace rowrex::trino {

Presence presenceOf(const ast::Expr& column);

/// Writes expressions over the rows of a scope. Subclasses add what a SELECT list or a row pattern allows besides.
/// The binder has seen the query, so its mistakes need no checks here.
class ExprWriter {
 public:
  ExprWriter(Translation& translation, const Scope& scope) : translation_(translation), scope_(scope) {}
  ExprWriter(const ExprWriter&) = delete;
  ExprWriter& operator=(const ExprWriter&) = delete;
  virtual ~ExprWriter() = default;

  Sql write(const ast::Expr& expr);
  Sqls writeAll(std::span<const ast::Expr> exprs);
  /// Without the constant ones, which order nothing.
  SortKeys writeSortKeys(std::span<const ast::SortKey> keys);
  /// Its arguments, FILTER and ORDER BY.
  Aggregation writeAggregation(const ast::Expr& call);

  Translation& translation() const { return translation_; }
  ExprBuilder& builder() const { return translation_.builder(); }
  const Scope& scope() const { return scope_; }

 protected:
  virtual Sql writeColumn(const ast::Expr& column);
  /// For a column that has been found.
  virtual Sql writeRead(ColumnId id) { return translation_.read(id); }
  /// Also for a window's measure.
  virtual Sql writeCall(const ast::Expr& call);
  virtual Sql writeIn(const Sql& value, const Relation& candidates, Span span);

  /// For a name that means something else where there is no such column.
  Sql columnOr(const ast::Name& name, FunctionRef<Sql()> otherwise);
  /// Null unless the call is of a built-in aggregate.
  const Registry::Entry* aggregateOf(const ast::Expr& call) const;
  Sql function(std::string_view name, Sqls arguments, Span span) const;

 private:
  Sql writeOperator(const ast::Expr& expr);
  Sql writeCase(const Sqls& parts, Span span) const;
  Sql writeInterval(const ast::Expr& expr);
  Sql writeSubquery(const ast::Expr& expr);
  Sql writeRespelled(const Respelling& part, Span span);

  Translation& translation_;
  const Scope& scope_;
};

}  // namespace rowrex::trino

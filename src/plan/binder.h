#pragma once

#include "expr/registry.h"
#include "plan/catalog.h"
#include "plan/scope.h"

namespace rowrex {

/// Looks up a query's names, checks its types, and builds its plan.
std::unique_ptr<plan::Query> bindStatement(const ast::Query& query, Catalog& catalog, const Registry& userFunctions,
                                           Host& host);

/// What the binding of all parts of one query shares.
class Binder {
 public:
  Binder(plan::Query& query, Catalog& catalog, const Registry& userFunctions);

  plan::Query& query() const { return query_; }
  ExprBuilder& builder() const { return query_.builder; }
  Catalog& catalog() const { return catalog_; }
  /// A user's function goes before a built-in one, so that a new built-in breaks no program.
  const Registry::Entry* findFunction(std::string_view name) const;
  const Registry& userFunctions() const { return userFunctions_; }

  ColumnId addColumn(Type type);
  ColumnId addSourceColumn(plan::Scan& scan, std::string name);
  /// Loads a source table's column, if that has not happened yet.
  const Expr* read(ColumnId id, Span span = {});
  /// The column of an expression, adding it to `columns` unless it is a plain column already.
  ColumnId columnFor(const Expr* value, std::vector<Computed>& columns);

  /// Also finds the columns of open tables.
  std::optional<ColumnId> findColumn(const Scope& scope, PathView path);
  [[noreturn]] void refuseUnknownColumn(const Scope& scope, PathView path) const;
  Field makeField(std::string name, ColumnId id) const;

  template <class Op>
  plan::Node* add(Op op, std::vector<plan::Node*> inputs = {}) {
    return &query_.nodes.emplace_back(std::move(op), std::move(inputs));
  }
  plan::Node* project(plan::Node* input, std::vector<Computed> columns);
  void countSource(Span span);

  /// The WITH queries that are in force, as a list from the innermost outwards.
  struct NamedQuery {
    const ast::NamedQuery* definition;
    const NamedQuery* outer;
  };
  const NamedQuery* namedQueries = nullptr;
  /// The scopes around the subquery that is being bound, which it may not use.
  std::vector<const Scope*> enclosingScopes;

 private:
  struct ColumnInfo {
    Type type;
    /// Set until a source table's column is loaded.
    plan::Scan* scan = nullptr;
    std::string name;
  };

  plan::Query& query_;
  Catalog& catalog_;
  const Registry& userFunctions_;
  std::vector<ColumnInfo> columns_;
  std::map<std::pair<const plan::Scan*, std::string>, ColumnId> openColumns_;
  size_t sources_ = 0;
};

Bound bindQuery(Binder& binder, const ast::Query& query);
/// `orderBy` is the query's, which can also use what the SELECT reads from.
Bound bindSelect(Binder& binder, const ast::Select& select, std::span<const ast::SortKey> orderBy);
Bound bindSource(Binder& binder, const ast::Source& source);
Bound bindJoin(Binder& binder, const ast::Join& join);
Bound bindRecognize(Binder& binder, const ast::Recognize& clause, Span span);
/// Filters a node's rows. Parts of the condition move into the inner joins below, so that those can hash on them.
plan::Node* addFilter(Binder& binder, plan::Node* input, const Expr* condition);

}  // namespace rowrex

#pragma once

#include <set>

#include "expr/registry.h"
#include "plan/catalog.h"
#include "plan/expr_index.h"
#include "plan/scope.h"

namespace rowrex {

/// Looks up a query's names, checks its types, and builds its plan. Without `now`, the clock tells the time.
std::unique_ptr<plan::Query> bindStatement(const ast::Query& query, Catalog& catalog, const Registry& userFunctions,
                                           Host& host, std::optional<int64_t> now = {});

/// The names of a result's columns. A repeated name gets the first suffix that no other column has.
std::vector<std::string> outputNames(const Scope& output);

class ExprBinder;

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
  /// `make` adds the column to the plan when it is first read, and gives its type.
  ColumnId addLateColumn(std::function<Type(ColumnId)> make);
  /// Loads a source table's column, or makes a late one, if that has not happened yet.
  const Expr* read(ColumnId id, Span span = {});
  /// The column of an expression, adding it to `columns` unless it is a plain column already.
  ColumnId columnFor(const Expr* value, std::vector<Computed>& columns);

  /// A long IN list becomes a set. Equal lists get the same one, so that GROUP BY knows them for the same expression.
  const Expr* withSharedSet(const Expr* in, Exprs operands);

  /// Also finds the columns of open tables.
  std::optional<ColumnId> findColumn(const Scope& scope, PathView path);
  [[noreturn]] void refuseUnknownColumn(const Scope& scope, PathView path) const;
  /// For a name that has to be found in at least one of the places where it is looked up.
  void noteLookup(const Scope& scope, const ast::Expr& column, bool found);
  void refuseNamesNeverFound() const;
  /// Leaves advice for the case that this name, in upper case, is taken for a column where it is none.
  void explainName(const std::string& folded, const char* advice) { advice_[folded] = advice; }
  /// If the scope has an open table, takes columns from it until there are so many.
  void widen(Scope& scope, size_t columns);
  const std::set<std::string>& parameterNames();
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
  /// What stands around the subquery that is being bound. It may not use their columns.
  std::vector<const ExprBinder*> enclosing;
  /// Of the expression that is being bound, through all subqueries and WITH queries.
  uint32_t expressionDepth = 0;
  /// How many queries are being bound. A WITH query lies inside the one that reads it.
  int queryDepth = 0;
  /// Whether a scope may be partial.
  bool mayGlance = false;

 private:
  Diagnostic unknownColumn(const Scope& scope, PathView path) const;

  struct ColumnInfo {
    Type type;
    /// Set until the column is first read.
    std::function<Type(ColumnId)> make;
  };

  plan::Query& query_;
  Catalog& catalog_;
  const Registry& userFunctions_;
  std::vector<ColumnInfo> columns_;
  std::map<std::pair<const void*, std::string>, ColumnId> openColumns_;
  /// By where a name stands in the text: its error, until it is found.
  std::map<int32_t, std::optional<Diagnostic>> lookups_;
  std::map<std::string, const char*> advice_;
  std::optional<std::set<std::string>> parameterNames_;
  ExprIndex inLists_;
  std::map<ColumnId, const void*> setOfList_;
  size_t sources_ = 0;
};

Bound bindQuery(Binder& binder, const ast::Query& query);
/// `orderBy` is the query's, which can also use what the SELECT reads from.
Bound bindSelect(Binder& binder, const ast::Select& select, std::span<const ast::SortKey> orderBy);
/// With `isReadByName`, the caller promises only to `find` in the scope, which may then be partial.
Bound bindSource(Binder& binder, const ast::Source& source, bool isReadByName = false);
/// One row without columns: what a SELECT without FROM reads, and Oracle's DUAL.
Bound bindOneRow(Binder& binder);
Bound bindJoin(Binder& binder, const ast::Join& join);
Bound bindRecognize(Binder& binder, const ast::Recognize& clause, Span span);
/// Filters a node's rows. Parts of the condition move into the inner joins below, so that those can hash on them.
plan::Node* addFilter(Binder& binder, plan::Node* input, const Expr* condition);

}  // namespace rowrex

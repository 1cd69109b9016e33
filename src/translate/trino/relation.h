#pragma once

#include "translate/trino/translation.h"

namespace rowrex::trino {

/// Rows as text, with the query's names for their columns.
struct Relation {
  enum class Form : uint8_t { Table, Query, Join, Clause };

  Form form = Form::Query;
  std::string sql;
  /// A join has none.
  std::string alias;
  Scope scope;
  Layout layout = std::make_shared<std::vector<ColumnId>>();
  /// The order of the rows, as seen from outside. Trino keeps no subquery's order, so whatever needs it states it
  /// again.
  SortKeys order;
  /// A query's ORDER BY, which `sql` lacks until a LIMIT or the end calls for it.
  std::string orderBy;
  /// Columns to add, as items of a SELECT list, and by what computes them.
  std::vector<std::string> helpers;
  std::map<std::string, ColumnId> helperIds;

  /// As it stands in FROM.
  std::string source() const;
};

/// A column of a SELECT.
struct Output {
  /// Its name, and how the query reaches it. The id is that of the input's column, if it is one.
  Field field;
  Sql value;
  /// Not among the columns that the query sees.
  bool isHelper = false;
};

struct Projection {
  std::vector<Output> outputs;
  /// What follows FROM's source.
  std::string clauses;
  SortKeys order;
  bool distinct = false;
  /// Whether to add the columns that the order needs, for a query around this one.
  bool exportsOrder = true;
  /// Whether the names on Trino must be the query's.
  bool renames = false;
  Span span;
};

std::vector<Output> outputsOf(Translation& translation, const Scope& scope);
/// `input` is null for a SELECT without FROM.
Relation project(Translation& translation, const Relation* input, Projection projection);
/// As a query, with all its columns under the same names.
Relation selectAll(Translation& translation, const Relation& input, std::string clauses = {});
/// Adds a column with this value, unless it has been added already. Not for a join.
ColumnId helperColumn(Translation& translation, Relation& relation, const Sql& value);

/// Whether Trino sees just the columns that the query sees.
bool isTidy(const Translation& translation, const Relation& relation);
/// As a query of which that is true.
Relation tidy(Translation& translation, Relation relation, Span span);
/// Refuses columns that are known to repeat a name, where Trino cannot be told which one is meant.
void checkRepeats(const Translation& translation, const Relation& relation, Span span);

/// Hands out names that differ in more than letter case, which Trino ignores.
class UniqueNames {
 public:
  explicit UniqueNames(const Translation& translation) : translation_(translation) {}

  /// Also what is known to be in a rest.
  void reserve(const Column& column);
  std::string take(const std::string& wanted);

 private:
  const Translation& translation_;
  std::map<std::string, size_t> uses_;
};

}  // namespace rowrex::trino

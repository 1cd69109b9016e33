#pragma once

#include <exception>
#include <functional>
#include <map>
#include <span>

#include "plan/plan.h"
#include "syntax/ast.h"

namespace rowrex {

using PathView = std::span<const ast::Name>;

/// The parts of a table's name or alias, in upper case.
using Qualifier = std::vector<std::string>;

/// A column under the name that a part of the query knows it by.
struct Field {
  std::string name;
  std::string folded;
  ColumnId id{};
  Qualifier qualifier;
  /// One side of a USING column, which takes a qualifier to reach.
  bool hidden = false;
};

/// The names that an expression can use.
class Scope {
 public:
  /// A table without rows or column names. It has whatever column is asked of it.
  struct OpenTable {
    using Derive = std::function<ColumnId(const std::string& name)>;

    Qualifier qualifier;
    plan::Scan* scan;
    /// Makes a column, if the table is seen through an operator that has columns of its own.
    const Derive* derive = nullptr;
  };

  /// Once `find` has been called, names change only through `rename`, and fields are only added at the end.
  std::vector<Field> fields;
  std::vector<OpenTable> openTables;
  /// Whether the fields are only some of one table's. `find` then throws NeedsAllColumns if others could change its
  /// answer.
  bool isPartial = false;
  struct NeedsAllColumns : std::exception {};

  /// Null if there is none; an error if there are several.
  const Field* find(PathView path) const;
  /// The part of `*` or `t.*` that this qualifier selects, with its hidden fields shown or dropped.
  Scope expand(PathView qualifier) const;
  /// Notes that all columns are read, which for an open table includes those that have not been asked for.
  void readOpenTables() const {
    for (const OpenTable& table : openTables) table.scan->readsAll = true;
  }
  void requalify(const Qualifier& qualifier);
  void rename(PathView names);
  std::vector<std::string> names() const;
  /// The places of the fields that have this name in upper case.
  std::span<const size_t> placesOf(const std::string& folded) const;

 private:
  mutable std::map<std::string, std::vector<size_t>> places_;
  mutable size_t indexed_ = 0;
};

/// A part of the plan, and the names of its columns.
struct Bound {
  plan::Node* node = nullptr;
  Scope scope;
};

void checkColumnCount(size_t columns, Span span);
/// Whether the names are the last parts of the qualifier.
bool qualifies(PathView names, const Qualifier& qualifier);
std::string dotted(PathView path);
Span spanOf(PathView path);

/// The candidate that a name means: an exact match or else, unless it is quoted, the only one in another letter case.
std::optional<size_t> findName(PathView path, std::span<const std::string> candidates, Host& host);

}  // namespace rowrex

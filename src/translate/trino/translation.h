#pragma once

// A query is written twice. The first pass is a survey: it finds out what is asked of each table whose columns are not
// known. The second treats such a table as having just those columns, unless a `*` needs the others too.

#include <deque>
#include <set>

#include "plan/binder.h"
#include "translate/trino/sql.h"
#include "translate/trino/translate.h"

namespace rowrex::trino {

/// What the survey learns of one mention of a table whose columns are not known.
struct OpenTable {
  std::string name;
  /// In each spelling.
  std::vector<ast::Path> reads;
  /// In upper case.
  std::set<std::string> readNames;
  /// The translation is right only if the table has no column of these names.
  std::map<std::string, std::string> assumedAbsent;
  bool needsAllColumns = false;
};

/// Which of an open table's columns a `*` stands for.
struct Remainder {
  OpenTable* table = nullptr;
  /// Not these, in upper case.
  std::set<std::string> taken;
};

/// The columns of a relation as Trino sees them, in order. Some have no name in the query.
using Layout = std::shared_ptr<std::vector<ColumnId>>;

/// A column on Trino. One with `remainders` is a rest: it stands for any number of unknown columns, and its field in a
/// scope has no name.
struct Column {
  /// The alias of its relation; may be empty.
  std::string relation;
  std::string name;
  /// For a field of a ROW, as in `."ip"`.
  std::string fields;
  Type type;
  /// If it is computed where it is read, and has no name.
  std::string expression;

  std::vector<Remainder> remainders;
  /// Names that the query has dropped from a rest, but that Trino may still see in it.
  std::vector<std::string> dropped;
  /// What `relation.*` gives, and the rest's own entry in that.
  Layout layout;
  ColumnId entry{};

  bool isRest() const { return !remainders.empty(); }
  std::string text() const;
};

/// What the writing of all parts of one query shares.
class Translation {
 public:
  Translation(Binder& binder, Settings settings) : binder_(binder), settings_(std::move(settings)) {}

  Binder& binder() const { return binder_; }
  ExprBuilder& builder() const { return binder_.builder(); }
  const Settings& settings() const { return settings_; }
  std::string fold(std::string_view name) const { return foldCase(name, builder().host()); }

  bool isSurvey() const { return isSurvey_; }
  void endSurvey();
  OpenTable& openTable(const ast::Source& mention) { return openTables_[&mention]; }

  std::string newAlias() { return "t" + std::to_string(++aliases_); }
  std::string newHelperName() { return "_helper" + std::to_string(++helpers_); }
  ColumnId add(Column column);
  ColumnId addSourceColumn(const std::string& table, const std::string& alias, const std::string& name, PathView path);
  const Column& operator[](ColumnId id) const { return columns_[static_cast<size_t>(id)]; }
  /// Loads a source table's column, to learn its type.
  Sql read(ColumnId id);

  /// Takes a name that nothing else explains for a column of an open table.
  std::optional<ColumnId> find(const Scope& scope, PathView path);
  /// The same, but only if something else has shown that the column exists.
  std::optional<ColumnId> findCertain(const Scope& scope, PathView path);
  /// Makes the query fail on Trino if an open table turns out to have this column.
  void assumeAbsent(const Scope& scope, const ast::Name& name);
  /// The rest without a column that it may have.
  ColumnId without(ColumnId rest, std::string_view name);

  bool hasRest(const Scope& scope) const;
  /// For where all columns count, or their places.
  void keepAllColumns(const Scope& scope);
  /// Refuses what would need the unknown columns, unless this is the survey, after which they may not be needed.
  void needColumns(std::string_view feature, Span span) const;

  /// How many clauses with ALL ROWS PER MATCH read what is being written. Trino's planner fails on those if a key is in
  /// their input twice, so a column's copies must look different.
  int allRowsReaders = 0;

 private:
  /// The open tables that may have the column, with the rest that each belongs to.
  using Candidates = std::vector<std::pair<const Column*, OpenTable*>>;

  Candidates candidatesFor(const Scope& scope, PathView qualifier, PathView name) const;
  Type declaredType(const OpenTable& table, PathView name) const;
  bool isCertain(const OpenTable& table, PathView name) const;
  std::optional<ColumnId> findField(const Scope& scope, PathView path);

  Binder& binder_;
  Settings settings_;
  bool isSurvey_ = true;
  std::map<const ast::Source*, OpenTable> openTables_;
  /// The first is never used, so that an id of 0 means none.
  std::deque<Column> columns_{1};
  /// The tables and names of source columns whose types have not been asked for.
  std::map<ColumnId, std::pair<std::string, std::string>> unloaded_;
  size_t aliases_ = 0;
  size_t helpers_ = 0;
};

}  // namespace rowrex::trino

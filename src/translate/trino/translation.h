#pragma once

// A query is written twice. The first pass is a survey: it finds out what is asked of each table whose columns are not
// known. The second treats such a table as having just those columns, unless a `*` needs the others too.

#include <deque>
#include <set>

#include "plan/binder.h"
#include "translate/trino/sql.h"
#include "translate/trino/translate.h"

namespace rowrex::trino {

/// How sure a read is that its column exists, the surest first. Where it does not, the read is NULL.
enum class Presence : uint8_t { Required, InSomeTable, Optional };

/// What the survey learns of one mention of a table whose columns are not known.
struct OpenTable {
  /// In the catalog, and as SQL.
  std::string name;
  std::string sql;
  /// In each spelling.
  std::vector<ast::Path> reads;
  std::set<std::string> spellings;
  /// By names in upper case.
  std::map<std::string, Presence> presence;
  /// The translation is right only if the table has no column of these names.
  std::map<std::string, std::string> assumedAbsent;
  /// Columns that another table of a union has, and that this one gives too if the query reads them.
  std::vector<ast::Name> shared;
  bool needsAllColumns = false;

  Presence presenceOf(PathView read) const;
  /// Where Trino finds a read: a column that may be missing is read from a stand-in.
  ast::Path placeOf(PathView read) const;
};

/// Which of an open table's columns a `*` stands for.
struct Remainder {
  OpenTable* table = nullptr;
  /// Not these, in upper case.
  std::set<std::string> taken;
  /// What the query has put before their names, in upper case and with its dot.
  std::string prefix;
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

/// Whether the name, or one that it is a field of, is among them.
bool isCovered(const std::string& name, const std::set<std::string>& names);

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
  OpenTable& openTable(const ast::Source& mention);
  const std::deque<OpenTable>& openTables() const { return openTables_; }

  std::string newAlias() { return "t" + std::to_string(++aliases_); }
  std::string newHelperName() { return "_helper" + std::to_string(++helpers_); }
  ColumnId add(Column column);
  ColumnId addSourceColumn(const std::string& table, const std::string& alias, const std::string& name, PathView path);
  const Column& operator[](ColumnId id) const { return columns_[static_cast<size_t>(id)]; }
  /// Loads a source table's column, to learn its type.
  Sql read(ColumnId id);

  /// Without quotes, a name's dots lead into a ROW.
  ast::Path pathOf(std::string_view name) const;
  /// Takes a name that nothing else explains for a column of an open table.
  std::optional<ColumnId> find(const Scope& scope, PathView path, Presence presence = Presence::Required);
  /// The same, but only if something else has shown that the column exists.
  std::optional<ColumnId> findCertain(const Scope& scope, PathView path);
  /// Whether the name is that of a column which some open table may lack.
  bool mayBeMissing(const ast::Name& name) const;
  /// For a column that another part of a union has. An open table is taken to have it only if the query reads it.
  std::optional<ColumnId> findShared(const Scope& scope, const ast::Name& name);
  /// Makes the query fail on Trino if an open table turns out to have this column.
  void assumeAbsent(const Scope& scope, const ast::Name& name);
  /// The rest without a column that it may have.
  ColumnId without(ColumnId rest, const ast::Name& name);

  bool hasRest(const Scope& scope) const;
  /// For where all columns count, or their places.
  void keepAllColumns(const Scope& scope);
  /// Refuses what would need the unknown columns, unless this is the survey, after which they may not be needed.
  void needColumns(std::string_view feature, Span span) const;

  /// How many clauses with ALL ROWS PER MATCH read what is being written. Trino's planner fails on those if a key is in
  /// their input twice, so a column's copies must look different.
  int allRowsReaders = 0;

 private:
  /// An open table that may have a column.
  struct Candidate {
    const Column* rest;
    OpenTable* table;
    /// The column's name there.
    ast::Path path;
  };
  using Candidates = std::vector<Candidate>;

  void addRead(OpenTable& table, const ast::Path& path, Presence presence) const;
  Candidates candidatesFor(const Scope& scope, PathView qualifier, PathView name) const;
  Type declaredType(const OpenTable& table, PathView name) const;
  bool isCertain(const OpenTable& table, PathView name) const;
  std::optional<ColumnId> findField(const Scope& scope, PathView written);

  Binder& binder_;
  Settings settings_;
  bool isSurvey_ = true;
  std::deque<OpenTable> openTables_;
  std::map<const ast::Source*, OpenTable*> mentions_;
  /// The first is never used, so that an id of 0 means none.
  std::deque<Column> columns_{1};
  /// The tables and names of source columns whose types have not been asked for.
  std::map<ColumnId, std::pair<std::string, std::string>> unloaded_;
  /// The names that have been looked up, in upper case.
  std::set<std::string> asked_;
  size_t aliases_ = 0;
  size_t helpers_ = 0;
};

}  // namespace rowrex::trino

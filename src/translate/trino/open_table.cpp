// What the translator cannot know about a table's columns, it leaves to Trino's rules for names. None of this costs
// anything when the query runs.
#include "translate/trino/open_table.h"

#include <algorithm>

#include "core/text.h"
#include "syntax/field_names.h"

namespace rowrex::trino {
namespace {

std::string pathText(PathView path) {
  std::vector<std::string> parts;
  for (const ast::Name& part : path) parts.push_back(quotedName(part.text));
  return joined(parts, ".");
}

/// A SELECT with a NULL at each of the paths. With two columns or more, a subquery is a ROW.
std::string nullsAt(const std::vector<PathView>& paths) {
  std::map<std::string, std::vector<PathView>> byRoot;
  for (const PathView path : paths) byRoot[path[0].folded].push_back(path);
  std::vector<std::string> items;
  for (const auto& [root, under] : byRoot) {
    std::vector<PathView> fields;
    for (const PathView path : under) {
      if (path.size() > 1) fields.push_back(path.subspan(1));
    }
    items.push_back(
        concat(fields.empty() ? "NULL" : concat("(", nullsAt(fields), ", 0)"), " AS ", quotedName(under[0][0].text)));
  }
  return listed("SELECT ", items);
}

/// A subquery falls back on the query around it for a name that its own table lacks.
std::string standIns(Translation& translation, Relation& scan, const OpenTable& table) {
  std::vector<PathView> paths;
  std::vector<std::string> items;
  std::set<std::string> names;
  for (const ast::Path& read : table.reads) {
    const std::string name = table.placeOf(read)[0].text;
    if (table.presenceOf(read) == Presence::Required || !names.insert(name).second) continue;
    paths.emplace_back(read);
    items.push_back(concat(pathText(read), " AS ", quotedName(name)));
    scan.layout->push_back(translation.add({scan.alias, name}));
  }
  if (items.empty()) return {};
  return concat("\nCROSS JOIN (", nullsAt(paths), ") AS if_missing\nCROSS JOIN LATERAL (", listed("SELECT ", items),
                " FROM (SELECT ", scan.alias, ".*)) AS stand_ins");
}

/// Trino checks a WITH query even if nothing reads it. A name that both sides of a join have is ambiguous.
std::string absenceCheck(const OpenTable& table) {
  std::vector<std::string> names;
  for (const auto& [folded, name] : table.assumedAbsent) {
    if (!table.presence.contains(folded)) names.push_back(quotedName(name));
  }
  if (names.empty()) return {};
  return concat("assumed_absent AS (", listed("SELECT ", names), " FROM ", table.sql, ", (SELECT 0 AS ",
                joined(names, ", 0 AS "), "))");
}

/// So that a misspelled name does not pass for one that every table lacks.
std::string spellingCheck(const Translation& translation, const OpenTable& table) {
  std::set<std::string> tables;
  std::set<std::string> shared;
  for (const OpenTable& each : translation.openTables()) {
    tables.insert(each.sql);
    for (const ast::Name& name : each.shared) shared.insert(name.folded);
  }
  std::vector<std::string> names;
  for (const ast::Path& read : table.reads) {
    if (table.presenceOf(read) == Presence::InSomeTable && !shared.contains(ast::oneName(read).folded))
      names.push_back(pathText(read));
  }
  if (names.empty()) return {};
  std::string query = joined(names, ", ");
  for (const std::string& each : tables) query = concat("(SELECT ", query, " FROM ", each, ")");
  return "in_some_table AS " + query;
}

}  // namespace

void addOpenColumns(Translation& translation, Relation& scan, OpenTable& table) {
  if (translation.isSurvey() || table.needsAllColumns) {
    const ColumnId rest = translation.add({.relation = scan.alias, .remainders = {{&table}}, .layout = scan.layout});
    scan.scope.fields.push_back({.id = scan.layout->emplace_back(rest)});
  } else {
    for (const ast::Path& read : table.reads) {
      // A ROW that is read whole brings its fields along.
      if (read.size() > 1 && table.presenceOf({read.data(), 1}) == Presence::Required) continue;
      Field field = translation.binder().makeField(dotted(read), {});
      const auto twins = scan.scope.placesOf(field.folded);
      field.id = twins.empty() ? translation.addSourceColumn(table.name, scan.alias, field.name, table.placeOf(read))
                               : scan.scope.fields[twins[0]].id;
      if (twins.empty() && table.presenceOf(read) == Presence::Required) scan.layout->push_back(field.id);
      scan.scope.fields.push_back(std::move(field));
    }
  }
  if (translation.isSurvey()) return;
  const std::string joins = standIns(translation, scan, table);
  std::vector<std::string> checks{absenceCheck(table), spellingCheck(translation, table)};
  std::erase(checks, "");
  if (joins.empty() && checks.empty()) return;
  scan.sql = concat(listed("WITH ", checks), checks.empty() ? "" : "\n", "SELECT ", scan.alias, ".*",
                    joins.empty() ? "" : ", stand_ins.*", "\nFROM ", scan.source(), joins);
  scan.form = Relation::Form::Query;
}

}  // namespace rowrex::trino

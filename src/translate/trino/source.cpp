// Tables, WITH queries, joins and aliases in FROM.
#include "core/text.h"
#include "plan/bind_source.h"
#include "translate/trino/conversions.h"
#include "translate/trino/expr_writer.h"
#include "translate/trino/open_table.h"
#include "translate/trino/query.h"

namespace rowrex::trino {
namespace {

void applyAlias(Translation& translation, Relation& relation, const ast::Alias& alias) {
  relation.scope.requalify({alias.name.folded});
  if (alias.columns.empty()) return;
  if (!translation.hasRest(relation.scope)) return relation.scope.rename(alias.columns);
  translation.keepAllColumns(relation.scope);
  relation.order.clear();
  const Relation rows = tidy(translation, std::move(relation), spanOf(alias.columns));
  Relation renamed{.form = Relation::Form::Join};
  UniqueNames unique(translation);
  std::vector<std::string> names;
  for (const ast::Name& column : alias.columns) {
    const std::string name = unique.take(column.text);
    names.push_back(quotedName(name));
    renamed.scope.fields.push_back(
        {column.text, column.folded, translation.add({rows.alias, name}), {alias.name.folded}});
  }
  renamed.sql = concat(rows.source(), listed(" (", names), ")");
  relation = selectAll(translation, renamed);
}

Relation writeScan(Translation& translation, const ast::Source& source, const std::string& table) {
  const auto& written = std::get<ast::Path>(source.what);
  // BigQuery puts a whole path in one pair of quotes.
  const ast::Path path =
      written.size() == 1 && written[0].text != table ? translation.pathOf(written[0].text) : written;
  Relation scan{.form = Relation::Form::Table, .alias = translation.newAlias()};
  Qualifier qualifier;
  for (const ast::Name& part : path) {
    scan.sql += concat(scan.sql.empty() ? "" : ".", quotedName(part.text));
    qualifier.push_back(translation.fold(part.text));
  }
  const Catalog::Shape shape = translation.binder().catalog().shapeOf(table);
  for (const std::string& name : shape.columnNames) {
    const bool isField = name.find('.') != std::string::npos && !translation.settings().isFlat(table, name);
    const ColumnId id =
        translation.addSourceColumn(table, scan.alias, name, isField ? translation.pathOf(name) : ast::Path{{name}});
    scan.scope.fields.push_back(translation.binder().makeField(name, scan.layout->emplace_back(id)));
  }
  if (shape.rows == 0 && shape.columnNames.empty()) {
    OpenTable& open = translation.openTable(source);
    open.name = table;
    open.sql = scan.sql;
    addOpenColumns(translation, scan, open);
  }

  scan.scope.requalify(qualifier);
  return scan;
}

/// A WITH query is written out at each use, as Trino would plan it anyway.
Relation writeTable(Translation& translation, const ast::Source& source) {
  Binder& binder = translation.binder();
  const auto& path = std::get<ast::Path>(source.what);
  if (const Binder::NamedQuery* named = findNamedQuery(binder, path)) {
    const Binder::NamedQuery* inForce = std::exchange(binder.namedQueries, named->outer);
    Relation rows = writeQuery(translation, *named->definition->query);
    binder.namedQueries = inForce;
    applyAlias(translation, rows, named->definition->alias);
    return rows;
  }
  if (const auto table = findTable(binder, path)) return writeScan(translation, source, table->name);
  return project(translation, nullptr, {});  // DUAL
}

/// Finds a USING column on one side, and leaves it to be reached only with a qualifier.
Sql takeUsingColumn(Translation& translation, Scope& scope, const ast::Name& name) {
  const auto id = translation.find(scope, {&name, 1});
  if (!id) translation.binder().refuseUnknownColumn(scope, {&name, 1});
  const bool isKnown = scope.find({&name, 1}) != nullptr;
  Scope result;
  for (Field field : scope.fields) {
    const bool isRest = !isKnown && field.name.empty() && !field.hidden;
    if (isRest) result.fields.push_back({.id = translation.without(field.id, name)});
    field.hidden = field.hidden || isRest || field.id == *id;
    if (!isRest || !field.qualifier.empty()) result.fields.push_back(std::move(field));
  }
  scope = std::move(result);
  return translation.read(*id);
}

Relation writeJoin(Translation& translation, const ast::Join& join) {
  ExprBuilder& builder = translation.builder();
  Relation left = writeSource(translation, *join.left);
  Relation right = writeSource(translation, *join.right);
  Relation result{.form = Relation::Form::Join};
  Sqls conditions;
  for (const ast::Name& name : join.usingColumns) {
    Sqls sides{takeUsingColumn(translation, left.scope, name), takeUsingColumn(translation, right.scope, name)};
    conditions.push_back(compare(builder, "#1 = #2", sides, name.span));
    const Sql value =
        join.keepsRight ? fill(builder, "COALESCE(@*)", sides, unifyChoices(builder, sides, name.span)) : sides[0];
    result.scope.fields.push_back(
        {name.text, name.folded, translation.add({.type = value.type(), .expression = value.text})});
  }
  for (const Relation* side : {&left, &right})
    std::ranges::copy(side->scope.fields, std::back_inserter(result.scope.fields));
  if (join.on) conditions.push_back(ExprWriter(translation, result.scope).write(*join.on));
  const char* outer = join.keepsLeft ? (join.keepsRight ? "FULL " : "LEFT ") : (join.keepsRight ? "RIGHT " : "");
  result.sql = concat(left.source(), "\n", conditions.empty() ? "CROSS " : outer, "JOIN ",
                      right.form == Relation::Form::Join ? concat("(", right.sql, ")") : right.source(),
                      conditions.empty() ? "" : " ON " + connect(builder, "AND", conditions).text);
  checkLength(result.sql);
  return result;
}

Relation writeUnaliased(Translation& translation, const ast::Source& source) {
  if (std::holds_alternative<ast::Path>(source.what)) return writeTable(translation, source);
  if (const auto* join = std::get_if<ast::Join>(&source.what)) return writeJoin(translation, *join);
  if (const auto* clause = std::get_if<ast::Recognize>(&source.what))
    return writeRecognize(translation, *clause, source.span);
  Relation rows = writeQuery(translation, *std::get<std::shared_ptr<const ast::Query>>(source.what));
  rows.scope.requalify({});
  return rows;
}

}  // namespace

Relation writeSource(Translation& translation, const ast::Source& source) {
  Relation relation = writeUnaliased(translation, source);
  if (source.alias) applyAlias(translation, relation, *source.alias);
  return relation;
}

}  // namespace rowrex::trino

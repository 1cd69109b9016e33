// What surrounds a SELECT: WITH, UNION, VALUES, ORDER BY and LIMIT.
#include "translate/trino/query.h"

#include <algorithm>

#include "core/text.h"
#include "translate/trino/conversions.h"
#include "translate/trino/expr_writer.h"

namespace rowrex::trino {
namespace {

Relation writeValues(Translation& translation, const ast::Values& values, Span span) {
  const Scope nothing;
  ExprWriter constants(translation, nothing);
  Relation table{.form = Relation::Form::Join};
  const std::string alias = translation.newAlias();
  std::vector<std::vector<std::string>> cells(values.rows.size());
  std::vector<std::string> names;
  for (size_t place = 0; place < values.rows[0].size(); ++place) {
    Sqls column;
    for (const auto& row : values.rows) column.push_back(constants.write(row[place]));
    const Type type = unifyChoices(translation.builder(), column, span);
    for (size_t row = 0; row < cells.size(); ++row) cells[row].push_back(std::move(column[row].text));
    const std::string name = concat("_col", place);
    names.push_back(quotedName(name));
    // Trino would take small numbers for 32-bit integers, which overflow sooner.
    if (type == Kind::Bigint) cells[0].back() = concat("CAST(", cells[0].back(), " AS BIGINT)");
    table.scope.fields.push_back(translation.binder().makeField(name, translation.add({alias, name, {}, type})));
  }
  // Its rows have an order, which only a column can keep.
  std::vector<std::string> rows;
  for (const auto& row : cells) rows.push_back(concat(listed("(", row), ", ", rows.size(), ")"));
  table.sql = concat(listed("(VALUES ", rows), ") AS ", alias, listed(" (", names), ", \"_row\")");
  table.order = {{concat(alias, ".\"_row\"")}};
  return selectAll(translation, table);
}

Relation writeTerm(Translation& translation, const ast::QueryTerm& term, std::span<const ast::SortKey> orderBy,
                   bool isWhole) {
  if (const auto* values = std::get_if<ast::Values>(&term.what)) return writeValues(translation, *values, term.span);
  const auto* select = std::get_if<ast::Select>(&term.what);
  if (select == nullptr)
    return writeQuery(translation, *std::get<std::shared_ptr<const ast::Query>>(term.what), isWhole);
  std::optional<Relation> input;
  if (select->from) input = writeSource(translation, *select->from);
  return writeSelect(translation, *select, std::move(input), orderBy, isWhole);
}

/// Gives all parts the same columns. In the survey, a name that is asked of the union is asked of each open table.
void pairByName(Translation& translation, std::vector<Relation>& parts, Scope& names, Span span) {
  Column rest;
  for (const Relation& part : parts) {
    for (const Field& field : part.scope.fields) {
      std::ranges::copy(translation[field.id].remainders, std::back_inserter(rest.remainders));
      if (!field.name.empty() && names.placesOf(field.folded).empty())
        names.fields.push_back({field.name, field.folded});
    }
  }
  for (Relation& part : parts) {
    Projection paired;
    for (const Field& field : names.fields) {
      const ast::Name name{field.name, field.folded};
      const auto id = translation.findShared(part.scope, name);
      paired.outputs.push_back({field, id ? translation.read(*id) : literal(translation.builder().null())});
    }
    part = project(translation, &part, std::move(paired));
  }
  if (!rest.isRest()) return;
  translation.needColumns("`*` of several tables", span);
  rest.layout = parts[0].layout;
  names.fields.push_back({.id = rest.layout->emplace_back(translation.add(rest))});
}

/// Of a column of a union, if every part's is known.
Type commonTypeAt(const Translation& translation, const std::vector<Relation>& parts, size_t place) {
  std::optional<Type> common = Type();
  for (const Relation& part : parts) {
    if (translation.hasRest(part.scope)) return {};
    const Type type = translation[part.scope.fields[place].id].type;
    if (type == Kind::Null) return {};
    if (common) common = commonType(*common, type);
  }
  return common.value_or(Type());
}

Relation writeUnion(Translation& translation, const ast::Query& query) {
  std::vector<Relation> parts;
  for (const ast::QueryTerm& term : query.terms)
    parts.emplace_back(writeTerm(translation, term, {}, false)).order.clear();
  Scope byName;
  if (query.unionByName) pairByName(translation, parts, byName, query.span);
  Relation result{.alias = translation.newAlias()};
  for (size_t i = 0; i < parts.size(); ++i) {
    translation.keepAllColumns(parts[i].scope);
    if (!query.unionByName) parts[i] = tidy(translation, std::move(parts[i]), query.terms[i].span);
    if (i > 0) result.sql += query.terms[i].distinct ? "\nUNION\n" : "\nUNION ALL\n";
    const bool isCompound = !std::holds_alternative<ast::Select>(query.terms[i].what);
    result.sql += isCompound ? concat("(\n", parts[i].sql, "\n)") : parts[i].sql;
  }
  result.scope.fields = parts[0].scope.fields;
  if (translation.hasRest(byName)) result.scope.fields.push_back(byName.fields.back());
  for (size_t place = 0; place < result.scope.fields.size(); ++place) {
    Field& field = result.scope.fields[place];
    Column column = translation[field.id];
    column.relation = result.alias;
    column.layout = result.layout;
    column.entry = {};
    if (!column.isRest()) column.type = commonTypeAt(translation, parts, place);
    field.id = result.layout->emplace_back(translation.add(std::move(column)));
  }
  return result;
}

Relation writeSorted(Translation& translation, const ast::Query& query, bool isWhole) {
  const bool isPaged = query.offset || query.limit;
  const bool isSelect = std::holds_alternative<ast::Select>(query.terms[0].what);
  if (query.terms.size() == 1 && (isSelect || (query.orderBy.empty() && !isPaged)))
    return writeTerm(translation, query.terms[0], query.orderBy, isWhole);
  Relation rows =
      query.terms.size() == 1 ? writeTerm(translation, query.terms[0], {}, false) : writeUnion(translation, query);
  if (query.orderBy.empty() && !isPaged) return rows;
  const ast::Select all{.items = {{{.op = ast::Expr::Op::Star, .span = query.span}}}};
  return writeSelect(translation, all, std::move(rows), query.orderBy, isWhole);
}

}  // namespace

Relation writeQuery(Translation& translation, const ast::Query& query, bool isWhole) {
  Binder& binder = translation.binder();
  const Binder::NamedQuery* outer = binder.namedQueries;
  std::deque<Binder::NamedQuery> named;
  for (const ast::NamedQuery& definition : query.with)
    binder.namedQueries = &named.emplace_back(&definition, binder.namedQueries);
  Relation result = writeSorted(translation, query, isWhole);
  binder.namedQueries = outer;
  if (!query.offset && !query.limit) return result;
  result.sql += std::exchange(result.orderBy, {});
  if (query.offset) result.sql += concat("\nOFFSET ", bindCount(binder, *query.offset, "OFFSET"), " ROWS");
  if (query.limit) result.sql += concat("\nLIMIT ", bindCount(binder, *query.limit, "LIMIT"));
  return result;
}

bool isPresentable(const Translation& translation, const Relation& relation) {
  return isTidy(translation, relation) && std::ranges::equal(relation.scope.fields, outputNames(relation.scope),
                                                             [&](const Field& field, const auto& name) {
                                                               return field.name.empty() ||
                                                                      translation[field.id].name == name;
                                                             });
}

}  // namespace rowrex::trino

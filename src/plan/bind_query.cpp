// What surrounds a SELECT: WITH, UNION, VALUES, ORDER BY and LIMIT.
#include <algorithm>

#include "core/number.h"
#include "core/text.h"
#include "expr/casts.h"
#include "plan/bind_fields.h"
#include "plan/expr_binder.h"

namespace rowrex {
namespace {

/// Gives each column of the parts one type. `names` has a field for each column, whose ids it replaces.
Bound makeUnion(Binder& binder, plan::Union op, std::vector<plan::Node*> inputs, Scope names, Span span) {
  for (size_t column = 0; column < names.fields.size(); ++column) {
    Exprs values;
    for (const Exprs& part : op.parts) values.push_back(part[column]);
    const Type type = unify(binder.builder(), values, concat("put into column ", column + 1, " both"), span);
    for (size_t i = 0; i < values.size(); ++i) op.parts[i][column] = values[i];
    op.ids.push_back(names.fields[column].id = binder.addColumn(type));
  }
  names.openTables.clear();
  return {binder.add(std::move(op), std::move(inputs)), std::move(names)};
}

void checkWidth(size_t width, size_t first, Span span) {
  if (width != first)
    compileError("column_count", concat("this has ", width, " columns, but the first has ", first), span);
}

Bound bindValues(Binder& binder, const ast::Values& values, Span span) {
  const Scope nothing;
  ExprBinder constants(binder, nothing, "VALUES");
  plan::Union op;
  for (const auto& row : values.rows) {
    checkWidth(row.size(), values.rows[0].size(), row.front().span.through(row.back().span));
    op.parts.push_back(constants.bindAll(row));
  }
  Scope names;
  for (size_t i = 0; i < values.rows[0].size(); ++i) names.fields.push_back(binder.makeField(concat("_col", i), {}));
  return makeUnion(binder, std::move(op), {}, std::move(names), span);
}

Bound bindTerm(Binder& binder, const ast::QueryTerm& term) {
  if (const auto* select = std::get_if<ast::Select>(&term.what)) return bindSelect(binder, *select, {});
  if (const auto* values = std::get_if<ast::Values>(&term.what)) return bindValues(binder, *values, term.span);
  return bindQuery(binder, *std::get<std::shared_ptr<const ast::Query>>(term.what));
}

Exprs readAll(Binder& binder, const Scope& scope, Span span) {
  Exprs columns;
  for (const Field& field : scope.fields) columns.push_back(binder.read(field.id, span));
  return columns;
}

/// Whether the plan alone shows that there are no rows.
bool isEmpty(const plan::Node* node) {
  if (const auto* scan = std::get_if<plan::Scan>(&node->op)) return scan->rows == 0;
  if (const auto* join = std::get_if<plan::Join>(&node->op)) {
    const bool left = isEmpty(node->inputs[0]);
    const bool right = isEmpty(node->inputs[1]);
    return (left || right) && (left || !join->keepsLeft) && (right || !join->keepsRight);
  }
  const auto* aggregate = std::get_if<plan::Aggregate>(&node->op);
  if (node->inputs.empty() || (aggregate != nullptr && aggregate->keys.empty())) return false;
  return std::ranges::all_of(node->inputs, isEmpty);
}

Bound bindUnionAll(Binder& binder, std::vector<Bound> parts, std::span<const ast::QueryTerm> terms) {
  // `SELECT *` from a table without rows or column names fits any other part, and adds nothing to it.
  std::vector<size_t> shaped;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts.size() > 1) parts[i].scope.readOpenTables();
    if (parts[i].scope.openTables.empty() || !isEmpty(parts[i].node)) shaped.push_back(i);
  }
  if (shaped.size() <= 1) return std::move(parts[shaped.empty() ? 0 : shaped[0]]);
  const Scope& names = parts[shaped[0]].scope;
  plan::Union op;
  std::vector<plan::Node*> inputs;
  for (const size_t i : shaped) {
    checkWidth(parts[i].scope.fields.size(), names.fields.size(), terms[i].span);
    op.parts.push_back(readAll(binder, parts[i].scope, terms[i].span));
    inputs.push_back(parts[i].node);
  }
  return makeUnion(binder, std::move(op), std::move(inputs), names, terms.front().span.through(terms.back().span));
}

Bound bindTerms(Binder& binder, std::span<const ast::QueryTerm> terms) {
  // The last UNION without ALL drops the duplicates of all that comes before it.
  size_t distinctEnd = 1;
  for (size_t i = 0; i < terms.size(); ++i) distinctEnd = terms[i].distinct ? i + 1 : distinctEnd;
  std::vector<Bound> parts;
  for (size_t i = 0; i < terms.size(); ++i) {
    parts.push_back(bindTerm(binder, terms[i]));
    if (i == 0 || i + 1 != distinctEnd) continue;
    Bound all = bindUnionAll(binder, std::move(parts), terms.first(distinctEnd));
    all.node = binder.add(plan::Distinct{readAll(binder, all.scope, terms[i].span)}, {all.node});
    parts = {std::move(all)};
  }
  return bindUnionAll(binder, std::move(parts), terms.subspan(distinctEnd - 1));
}

Bound bindSorted(Binder& binder, const ast::Query& query) {
  if (const auto* select = std::get_if<ast::Select>(&query.terms[0].what);
      select != nullptr && query.terms.size() == 1) {
    return bindSelect(binder, *select, query.orderBy);
  }
  if (query.unionByName) {
    std::vector<Bound> parts;
    for (const ast::QueryTerm& term : query.terms) parts.push_back(bindTerm(binder, term));
    return bindUnionByName(binder, std::move(parts), query.span);
  }
  Bound bound = bindTerms(binder, query.terms);
  if (query.orderBy.empty()) return bound;
  ExprBinder expressions(binder, bound.scope, "ORDER BY");
  plan::Sort sort;
  for (const ast::SortKey& key : query.orderBy) {
    const auto ordinal = ordinalOf(key.value, bound.scope);
    sort.keys.push_back(
        {ordinal ? binder.read(bound.scope.fields[*ordinal].id) : expressions.bind(key.value), key.order});
  }
  bound.node = binder.add(std::move(sort), {bound.node});
  return bound;
}

}  // namespace

Bound bindQuery(Binder& binder, const ast::Query& query) {
  if (++binder.queryDepth > kMaxQueryDepth)
    limitError("query_too_large", concat("more than ", kMaxQueryDepth, " queries feed one another"), query.span);
  const Binder::NamedQuery* outer = binder.namedQueries;
  std::deque<Binder::NamedQuery> named;
  std::set<std::string> names;
  for (const ast::NamedQuery& definition : query.with) {
    const ast::Name& name = definition.alias.name;
    if (!names.insert(name.folded).second) {
      compileError("duplicate_name", concat("WITH defines `", name.text, "` twice"), name.span);
    }
    binder.namedQueries = &named.emplace_back(&definition, binder.namedQueries);
  }
  Bound bound = bindSorted(binder, query);
  binder.namedQueries = outer;
  --binder.queryDepth;
  if (!query.offset && !query.limit) return bound;
  plan::Limit limit;
  if (query.offset) limit.offset = bindCount(binder, *query.offset, "OFFSET");
  if (query.limit) limit.count = bindCount(binder, *query.limit, "LIMIT");
  bound.node = binder.add(limit, {bound.node});
  return bound;
}

}  // namespace rowrex

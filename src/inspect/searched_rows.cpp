#include "inspect/searched_rows.h"

#include <algorithm>
#include <ranges>

#include "exec/operators.h"

namespace rowrex {
namespace {

template <class... Ops>
bool isOneOf(const plan::Node& node) {
  return (std::holds_alternative<Ops>(node.op) || ...);
}

/// An operator runs after its inputs, and they run from first to last.
const plan::Node* lastClauseOf(const plan::Node& node) {
  if (isOneOf<plan::Recognize>(node)) return &node;
  for (const plan::Node* input : std::views::reverse(node.inputs)) {
    if (const plan::Node* clause = lastClauseOf(*input)) return clause;
  }
  return nullptr;
}

/// The first node from here down that is none of these.
template <class... Ops>
const plan::Node& below(const plan::Node* node) {
  while (isOneOf<Ops...>(*node)) node = node->inputs.front();
  return *node;
}

void addName(const plan::Recognize& op, ColumnId id, std::vector<std::string>& names) {
  const auto named = op.inputNames.find(id);
  if (named != op.inputNames.end() && std::ranges::find(names, named->second) == names.end())
    names.push_back(named->second);
}

std::vector<std::string> conditionColumnsOf(const plan::Recognize& op) {
  std::vector<std::string> names;
  for (const MatchValue& value : op.clause.conditionValues) {
    addName(op, value.column, names);
    for (const MatchValue& read : value.aggregateReads) addName(op, read.column, names);
  }
  return names;
}

void addColumn(QueryResult& table, const std::string& name, ColumnPtr column) {
  const Type type = column->type;
  table.columns.push_back({name, type, std::move(column)});
}

/// After an earlier ALL ROWS PER MATCH, rows keep the numbers that they had before it, so they go back to those places.
QueryResult bySourceRow(const plan::Recognize& op, Relation input) {
  if (const Selection sources = input.sourceRows(); sources && !sources->empty()) {
    RowIds picks(std::ranges::max(*sources) + size_t{1}, kNoRow);
    for (RowId row = 0; row < sources->size(); ++row) picks[(*sources)[row]] = row;
    input = input.select(share(std::move(picks)));
  }
  QueryResult table{.rows = input.size()};
  for (const auto& [id, name] : op.inputNames) {
    if (input.has(id)) addColumn(table, name, input.column(id));
  }
  return table;
}

}  // namespace

std::optional<SearchedRows> searchedRowsOf(const plan::Query& query, RunContext& context) {
  const plan::Node* node = lastClauseOf(*query.root);
  if (node == nullptr) return std::nullopt;
  const auto& op = std::get<plan::Recognize>(node->op);
  SearchedRows result{.pattern = op.clause.patternSpan, .conditionColumns = conditionColumnsOf(op)};
  for (const plan::SortKey& key : op.orderBy) {
    if (key.value->op == Expr::Op::Column) addName(op, key.value->column, result.orderBy);
  }
  if (&below<plan::Project>(query.root) == node) result.resultRows = op.clause.rowsPerMatch;

  const Relation input = rowsToSearch(op, executePart(query, *node->inputs.front(), context), context);
  const plan::Node& source =
      below<plan::Filter, plan::Project, plan::Window, plan::Sort, plan::Limit>(node->inputs.front());
  if (const auto* scan = std::get_if<plan::Scan>(&source.op)) {
    result.table = scan->table;
  } else {
    result.input = bySourceRow(op, input);
  }

  Segments segments = arrange(input, op.partitionBy, op.orderBy, context);
  const Relation ordered = input.arranged(segments);
  const Selection sources = ordered.sourceRows();
  result.rows = sources ? pickRows(*sources, allRows(ordered.size())) : allRows(ordered.size());
  result.bounds = ordered.size() > 0 ? std::move(segments.bounds) : allRows(1);
  result.keys.rows = result.bounds.size() - 1;
  const Relation firstRows = ordered.select(share(pickRows(result.bounds, allRows(result.keys.rows))));
  for (size_t i = 0; i < op.partitionBy.size(); ++i)
    addColumn(result.keys, op.partitionNames[i], firstRows.column(op.partitionBy[i]->column));
  return result;
}

}  // namespace rowrex

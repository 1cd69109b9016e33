#include "inspect/clause_input.h"

#include <algorithm>

#include "exec/operators.h"
#include "expr/evaluate.h"

namespace rowrex {
namespace {

const MatchClause* clauseOf(const plan::Node& node) {
  if (const auto* recognize = std::get_if<plan::Recognize>(&node.op)) return &recognize->clause;
  const auto* window = std::get_if<plan::Window>(&node.op);
  return window != nullptr && window->pattern ? &window->pattern->clause : nullptr;
}

}  // namespace

ClauseInput::ClauseInput(const plan::Query& query, const ast::RowPattern& pattern, const SourceText& source,
                         RunContext& context) {
  const auto node = std::ranges::find_if(query.nodes, [&](const plan::Node& candidate) {
    return clauseOf(candidate) != nullptr && clauseOf(candidate)->pattern == pattern.compiled;
  });
  if (node == query.nodes.end()) compileError("no_pattern", "the query never runs this pattern", pattern.pattern.span);
  std::span<const plan::SortKey> orderBy;
  clause = clauseOf(*node);
  if (const auto* recognize = std::get_if<plan::Recognize>(&node->op)) {
    partitionBy = recognize->partitionBy;
    partitionNames = recognize->partitionNames;
    orderBy = recognize->orderBy;
  } else if (const auto& op = std::get<plan::Window>(node->op); op.pattern) {
    window = &*op.pattern;
    partitionBy = op.partitionBy;
    for (const Expr* key : partitionBy) partitionNames.emplace_back(source.textOf(key->span));
    orderBy = op.orderBy;
  }

  Relation input = executePart(query, *node->inputs[0], context);
  if (!input.has(kSourceRow)) input.set(kSourceRow, nullptr);
  Segments partitions = arrange(input, partitionBy, orderBy, context);
  rows = input.arranged(partitions);
  bounds = rows.size() > 0 ? std::move(partitions.bounds) : RowIds(1, 0);
  inputRows = rows.sourceRows();
}

QueryResult ClauseInput::keysAt(RowId row, RunContext& context) const {
  const Relation picked = rows.select(share(RowIds(1, row)));
  QueryResult keys{.rows = picked.size()};
  for (size_t i = 0; i < partitionBy.size(); ++i)
    keys.columns.push_back({partitionNames[i], partitionBy[i]->type, evaluate(*partitionBy[i], picked, context)});
  return keys;
}

}  // namespace rowrex

#pragma once

#include "exec/execute.h"
#include "inspect/source_text.h"
#include "syntax/ast.h"

namespace rowrex {

/// The rows that one of a query's patterns runs over, in order. Making it runs all that comes before the pattern.
struct ClauseInput {
  ClauseInput(const plan::Query& query, const ast::RowPattern& pattern, const SourceText& source, RunContext& context);

  uint32_t partitionCount() const { return bounds.size() - 1; }
  RowRange partition(uint32_t index) const { return {bounds[index], bounds[index + 1]}; }
  /// Its place in the source table.
  RowId inputRowOf(RowId row) const { return inputRows ? (*inputRows)[row] : row; }
  /// The partition keys of a row.
  QueryResult keysAt(RowId row, RunContext& context) const;

  const MatchClause* clause = nullptr;
  /// Null for MATCH_RECOGNIZE.
  const plan::Window::RowPattern* window = nullptr;
  Exprs partitionBy;
  std::vector<std::string> partitionNames;

  Relation rows;
  RowIds bounds;
  Selection inputRows;
};

}  // namespace rowrex

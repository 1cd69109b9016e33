#pragma once

// What a query's last MATCH_RECOGNIZE searches, so that its matches can be shown among the rows around them.

#include "exec/execute.h"

namespace rowrex {

struct SearchedRows {
  Span pattern;
  /// The table that `rows` index, as those of the matches do. Where there is none, they index `input`.
  std::optional<std::string> table;
  QueryResult input;
  /// The names of input columns: the sort keys that are plain columns, and what the conditions read.
  std::vector<std::string> orderBy;
  std::vector<std::string> conditionColumns;
  /// Set if the query's result has the clause's rows, all of them and in their order.
  std::optional<RowsPerMatch> resultRows;

  /// With a row for each partition.
  QueryResult keys;
  /// In the order of the search. `bounds` are where the partitions begin, and then where the last ends.
  RowIds rows;
  RowIds bounds;
};

/// Runs the query up to that clause. Nothing if it has none.
std::optional<SearchedRows> searchedRowsOf(const plan::Query& query, RunContext& context);

}  // namespace rowrex

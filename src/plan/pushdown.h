#pragma once

#include <optional>

#include "plan/plan.h"

namespace rowrex {

/// All that a query needs of a source table, however often it reads it.
struct TableNeeds {
  std::string table;
  std::vector<std::string> columns;
  /// It also needs columns that it cannot name.
  bool allColumns = false;
  /// Filter text. Rows that fail it can be left out; the query still tests the others.
  std::optional<std::string> filter;
};

/// In the order in which the query first names the tables.
std::vector<TableNeeds> tableNeedsOf(plan::Query& query);

/// Gives each MATCH_RECOGNIZE the later conditions that rule out whole partitions.
void addPartitionFilters(plan::Query& query);

}  // namespace rowrex

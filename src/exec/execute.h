#pragma once

#include "core/run_context.h"
#include "match/match_log.h"
#include "plan/plan.h"

namespace rowrex {

struct NamedColumn {
  std::string name;
  Type type;
  ColumnPtr column;
};

struct Matches {
  MatchLog log;
  /// With a row for each partition that has a match.
  std::vector<NamedColumn> partitionKeys;
};

struct QueryResult {
  uint32_t rows = 0;
  std::vector<NamedColumn> columns;
  std::vector<Diagnostic> warnings;
  /// Of the MATCH_RECOGNIZE that ran last.
  std::optional<Matches> matches;
};

QueryResult execute(const plan::Query& query, RunContext& context);

}  // namespace rowrex

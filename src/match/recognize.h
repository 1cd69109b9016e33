#pragma once

#include "core/run_context.h"
#include "match/match_log.h"

namespace rowrex {

struct Recognized {
  /// For each output row, the row of the input that it stands for. For ONE ROW PER MATCH, its partition's first.
  RowIds rows;
  Relation measures;
  MatchLog log;
};

/// Runs MATCH_RECOGNIZE over an input that is in order. `bounds` are where its partitions begin, and then where the
/// last ends.
Recognized recognize(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds,
                     RunContext& context);

}  // namespace rowrex

#pragma once

#include "match/match_log.h"
#include "match/output.h"

namespace rowrex {

struct Recognized : OutputRows {
  MatchLog log;
};

/// Runs MATCH_RECOGNIZE over an input that is in order. `bounds` are where its partitions begin, and then where the
/// last ends.
Recognized recognize(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds,
                     RunContext& context);

}  // namespace rowrex

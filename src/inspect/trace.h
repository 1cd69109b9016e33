#pragma once

// Why a pattern matches from a row, or does not. wasm/src/trace-types.ts describes the JSON.

#include "inspect/automata.h"
#include "inspect/clause_input.h"

namespace rowrex {

struct TraceRequest : PatternChoice {
  struct Key {
    /// Empty for the only one.
    std::string name;
    /// With one row.
    ColumnPtr value;
  };

  /// The start is `inputRow`, or else `startRow` of the partition that the keys name, or else of that with the number.
  std::optional<uint32_t> inputRow;
  std::optional<std::vector<Key>> keys;
  uint32_t partition = 0;
  uint32_t startRow = 0;

  std::optional<bool> prune;
  uint32_t maxSteps = 5000;
};

struct Trace {
  /// JSON: all but the other two.
  std::string head;
  std::string steps;
  QueryResult partitionKeys;
};

/// A query, from its text to its plan.
struct BoundQuery {
  std::string_view text;
  const ast::Query& syntax;
  const plan::Query& plan;
};

Trace traceOf(const BoundQuery& query, const TraceRequest& request, RunContext& context);

}  // namespace rowrex

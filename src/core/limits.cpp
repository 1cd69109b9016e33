#include "core/limits.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex {

uint64_t Limits::backtrackBudget(uint64_t rows) const {
  if (backtrackSteps != 0) return backtrackSteps;
  // Room for a quadratic search of a small table, and for a wide window over a large one.
  return 20'000'000 + 20'000 * std::min<uint64_t>(rows, 20'000) + 1000 * rows;
}

void Limits::checkOutputRows(uint64_t rows) const {
  const uint64_t most = std::min<uint64_t>(outputRows, INT32_MAX);
  if (rows <= most) return;
  limitError("too_many_rows", concat("the query produces more than ", most, " rows"), {},
             "narrow the query, or raise `limits.outputRows`");
}

void checkValueSize(uint64_t bytes) {
  if (bytes <= kMaxValueBytes) return;
  limitError("value_too_large", concat("a text or array takes more than ", kMaxValueBytes >> 20, " MiB"));
}

void refuseLargeExpression(Span span) {
  limitError("expression_too_large",
             concat("the expression has more than ", kMaxExpressionSize, " parts, or chains more than ",
                    kMaxExpressionDepth, " operators"),
             span);
}

void refuseLargePlan(Span span) {
  limitError("query_too_large", concat("the query reads more than ", kMaxSources, " tables, subqueries and joins"),
             span);
}

}  // namespace rowrex

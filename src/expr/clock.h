#pragma once

#include "expr/builder.h"

namespace rowrex {

/// A builder's `now` for a plan that has to hold whenever it runs, as a refresh's does.
inline constexpr int64_t kNoClock = INT64_MIN;

inline int64_t readClock(ExprBuilder& builder, Span span) {
  if (builder.now() != kNoClock) return builder.now();
  compileError("not_refreshable",
               "this query's result cannot be refreshed in part: it reads the present time, as now() and today() do",
               span, "pass a fixed time as a parameter");
}

}  // namespace rowrex

#pragma once

// What one clause must be like for its matches to be refreshed.

#include "plan/plan.h"

namespace rowrex {

[[noreturn]] void refuseRefresh(std::string_view reason, Span span, std::string suggestion = {});

/// Refuses a clause unless each output row belongs to one start, and depends only on the rows up to its deadline.
void refuseReachPastBound(const plan::Recognize& op, bool dropsEmptyMatches);

/// Refuses a clause that has none.
const Within& withinOf(const plan::Recognize& op);

/// Whether an output column is, for every match, the key that WITHIN measures in its first row.
bool isStartTime(const plan::Recognize& op, ColumnId id);

}  // namespace rowrex

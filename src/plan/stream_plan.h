#pragma once

#include "plan/plan.h"

namespace rowrex {

/// A plan that can run on a stream: one table, at most one clause, and around it only operators that take a row at a
/// time.
struct StreamPlan {
  /// Refuses any other operator by name.
  explicit StreamPlan(const plan::Query& query);

  const plan::Scan* scan = nullptr;
  /// Filters and projections, in the order in which they run.
  std::vector<const plan::Node*> before;
  const plan::Recognize* recognize = nullptr;
  std::vector<const plan::Node*> after;
};

}  // namespace rowrex

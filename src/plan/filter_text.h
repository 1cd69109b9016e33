#pragma once

#include <optional>

#include "plan/plan.h"

namespace rowrex {

/// A translation may repeat a name for each value of a list.
inline constexpr size_t kMaxFilterNameBytes = 1000;

/// Filters keep to the years 1 to 9999, which all backends can write.
bool isInFilterYears(int64_t time);

struct FilteredScan {
  const plan::Scan* scan;
  /// Only rows that meet all of these matter. They may read other columns than the scan's.
  Exprs conditions;
};

/// A filter that keeps every row which matters to any of a table's scans, as text that both `engine.filter` and a WHERE
/// can read. Empty if there is none.
std::optional<std::string> filterTextOf(std::span<const FilteredScan> scans, plan::Query& query);

}  // namespace rowrex

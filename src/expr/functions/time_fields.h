#pragma once

// The fields of a time that take some working out. Weeks are ISO 8601's: they start on Monday, and belong to the year
// that holds their Thursday.

#include "core/calendar.h"

namespace rowrex {

/// From 1 for Monday to 7 for Sunday.
int64_t dayOfWeek(int64_t time);
int64_t dayOfYear(int64_t time);
int64_t weekOfYear(int64_t time);
int64_t yearOfWeek(int64_t time);
int64_t startOfWeek(int64_t time);

/// As `timeUnitNamed`, and the single letters that can only be units where a function expects one.
std::optional<TimeUnit> unitArgumentNamed(std::string_view name);

}  // namespace rowrex

#pragma once

// The proleptic Gregorian calendar in UTC, over microseconds since 1970.

#include <cstdint>
#include <optional>
#include <string_view>

namespace rowrex {

inline constexpr int64_t kMillisecond = 1000;
inline constexpr int64_t kSecond = 1000 * kMillisecond;
inline constexpr int64_t kMinute = 60 * kSecond;
inline constexpr int64_t kHour = 60 * kMinute;
inline constexpr int64_t kDay = 24 * kHour;
inline constexpr int64_t kWeek = 7 * kDay;
/// Times lie within about 27,000 years of 1970, so the difference of two never overflows.
inline constexpr int64_t kTimeRange = 10'000'000 * kDay;

inline bool isInTimeRange(int64_t time) { return time >= -kTimeRange && time <= kTimeRange; }

inline int64_t floorDivide(int64_t value, int64_t divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }
inline int64_t floorTo(int64_t value, int64_t step) { return floorDivide(value, step) * step; }

struct CivilDate {
  int year = 1970;
  int month = 1;
  int day = 1;
};

CivilDate civilDateOf(int64_t time);
/// Empty for a day that does not exist.
std::optional<int64_t> midnightOf(CivilDate date);
int daysInMonth(int year, int month);
/// A day past the month's end becomes its last day. Empty if out of range.
std::optional<int64_t> addMonths(int64_t time, int64_t months);

/// A unit is a fixed length or a number of months; the other field is zero.
struct TimeUnit {
  int64_t micros = 0;
  int64_t months = 0;

  bool operator==(const TimeUnit&) const = default;
};

/// From `microsecond` to `year`, singular or plural, in any letter case.
std::optional<TimeUnit> timeUnitNamed(std::string_view name);

}  // namespace rowrex

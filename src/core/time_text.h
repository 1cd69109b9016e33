#pragma once

// Dates, timestamps and intervals to and from text.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/calendar.h"

namespace rowrex {

/// How to read `03/04/2024`.
enum class DateOrder : uint8_t { Unknown, DayFirst, MonthFirst, YearFirst };

struct ParsedTime {
  int64_t time = 0;
  bool hasTimeOfDay = false;
};

/// Reads `2024-03-10`, `2024/03/10`, `Mar 10 2024`, `10 March 2024`, `March 2024`, `10.03.2024` and `3/10/2024`, each
/// with an optional weekday, time of day and offset. Where the order is unknown, dots mean day first, and neither a
/// year of two digits nor a date that could be two different days is read.
std::optional<ParsedTime> parseTime(std::string_view text, DateOrder order = DateOrder::Unknown);

/// Reads `5 minutes` or `1 day, 2 hours`. Months and fixed lengths add up apart.
std::optional<TimeUnit> parseSpelledInterval(std::string_view text);
/// Reads the text of `INTERVAL '1 02:30' DAY TO MINUTE`.
std::optional<TimeUnit> parseIntervalFields(std::string_view text, TimeUnit from, TimeUnit to);

std::string formatDate(int64_t time);
/// `2024-03-10 14:05:00.000`, with microseconds if there are any.
std::string formatTimestamp(int64_t time);
/// `2024-03-10T14:05:00.000Z`.
std::string formatIsoTimestamp(int64_t time);
std::string formatInterval(int64_t micros);
std::string formatMonths(int64_t months);
std::string padded(uint64_t number, size_t digits);

std::string_view monthName(int month);

}  // namespace rowrex

#include "core/calendar.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "core/text.h"

namespace rowrex {
namespace chrono = std::chrono;

CivilDate civilDateOf(int64_t time) {
  const chrono::year_month_day date{chrono::sys_days(chrono::days(floorDivide(time, kDay)))};
  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

int daysInMonth(int year, int month) {
  return static_cast<int>(static_cast<unsigned>((chrono::year(year) / month / chrono::last).day()));
}

std::optional<int64_t> midnightOf(CivilDate date) {
  if (date.year < -30'000 || date.year > 30'000 || date.month < 1 || date.month > 12) return std::nullopt;
  if (date.day < 1 || date.day > daysInMonth(date.year, date.month)) return std::nullopt;
  const int64_t days = chrono::sys_days(chrono::year(date.year) / date.month / date.day).time_since_epoch().count();
  return isInTimeRange(days * kDay) ? std::optional(days * kDay) : std::nullopt;
}

std::optional<int64_t> addMonths(int64_t time, int64_t months) {
  if (months < -1'000'000 || months > 1'000'000) return std::nullopt;
  const CivilDate date = civilDateOf(time);
  const int64_t total = int64_t{date.year} * 12 + (date.month - 1) + months;
  const auto year = static_cast<int>(floorDivide(total, 12));
  const auto month = static_cast<int>(total - int64_t{year} * 12) + 1;
  const auto midnight = midnightOf({year, month, std::min(date.day, daysInMonth(year, month))});
  return midnight ? std::optional(*midnight + time - floorTo(time, kDay)) : std::nullopt;
}

std::optional<TimeUnit> timeUnitNamed(std::string_view name) {
  // No name is a single letter, since a bare `d` is more often a column.
  static constexpr auto kUnits = std::to_array<std::pair<std::string_view, TimeUnit>>({
      {" day days dd ", {kDay}},
      {" hour hours hh hr hrs ", {kHour}},
      {" minute minutes mi min mins ", {kMinute}},
      {" second seconds ss sec secs ", {kSecond}},
      {" month months mm mon mons ", {0, 1}},
      {" year years yy yyyy yr yrs ", {0, 12}},
      {" week weeks wk ww ", {kWeek}},
      {" quarter quarters qq qtr qtrs ", {0, 3}},
      {" millisecond milliseconds ms msec ", {kMillisecond}},
      {" microsecond microseconds us usec ", {1}},
  });
  if (!std::ranges::all_of(name, isAsciiLetter)) return std::nullopt;
  const std::string word = concat(" ", asciiLower(name), " ");
  for (const auto& [names, unit] : kUnits) {
    if (names.find(word) != std::string_view::npos) return unit;
  }
  return std::nullopt;
}

}  // namespace rowrex

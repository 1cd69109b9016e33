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
  static constexpr auto kUnits = std::to_array<std::pair<std::string_view, TimeUnit>>({
      {"day", {kDay}},
      {"hour", {kHour}},
      {"minute", {kMinute}},
      {"second", {kSecond}},
      {"month", {0, 1}},
      {"year", {0, 12}},
      {"week", {kWeek}},
      {"quarter", {0, 3}},
      {"millisecond", {kMillisecond}},
      {"microsecond", {1}},
  });
  if (name.ends_with('s') || name.ends_with('S')) name.remove_suffix(1);
  for (const auto& [singular, unit] : kUnits) {
    if (equalsIgnoringAsciiCase(name, singular)) return unit;
  }
  return std::nullopt;
}

}  // namespace rowrex

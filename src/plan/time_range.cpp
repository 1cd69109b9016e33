#include "plan/time_range.h"

#include <cmath>

#include "core/calendar.h"

namespace rowrex {
namespace {

/// A deadline is a rounded sum, so a start just beyond the rounded difference may still reach the edge.
double movedReal(double edge, double step, bool towardsStarts) {
  const double moved = edge + step;
  if (std::isnan(moved)) return step;
  const double outwards = step * INFINITY;
  const bool reaches = towardsStarts && std::nextafter(moved, outwards) - step == edge;
  return reaches ? std::nextafter(edge, outwards) + step : moved;
}

/// Months are out of order at their ends: a month after 30 January, 23:00, is later than one after 31 January, 01:00.
int64_t pastMonthEnd(int64_t moved, bool downwards) {
  constexpr int kShortestMonth = 28;
  const CivilDate date = civilDateOf(moved);
  if (date.day < kShortestMonth) return moved;
  return floorTo(moved, kDay) + (downwards ? 0 : (daysInMonth(date.year, date.month) - date.day + 1) * kDay);
}

}  // namespace

TimeRange TimeRange::widened(Distance bound, bool downwards, bool towardsStarts) const {
  TimeRange result = *this;
  Value& edge = downwards ? result.from : result.to;
  if (type == Kind::Double) {
    const double length =
        bound.type == Kind::Double ? std::bit_cast<double>(bound.cell) : static_cast<double>(bound.cell);
    edge = Value::ofReal(movedReal(edge.real(), downwards ? -length : length, towardsStarts));
    return result;
  }
  // On a rising timeline of integers, a tick is its value. The two outermost are kept for NULL.
  const Timeline timeline(type, {});
  int64_t moved = downwards ? timeline.before(edge, bound) : timeline.after(edge, bound);
  if (moved == kBeforeAll + 1 || moved == kAfterAll - 1) moved = downwards ? INT64_MIN : INT64_MAX;
  if (type != Kind::Bigint) moved = std::clamp(moved, -2 * kTimeRange, 2 * kTimeRange);
  if (bound.type == Kind::Months && isInTimeRange(moved)) moved = pastMonthEnd(moved, downwards);
  edge = Value::ofInteger(moved);
  return result;
}

TimeRange TimeRange::rounded() const {
  if (type.isNumber()) return *this;
  return {type, Value::ofInteger(floorTo(from.cell, kMillisecond)), Value::ofInteger(-floorTo(-to.cell, kMillisecond))};
}

void TimeRange::include(const TimeRange& other) {
  if (compareValues(type, other.from, from) < 0) from = other.from;
  if (compareValues(type, other.to, to) > 0) to = other.to;
}

}  // namespace rowrex

#include "match/timeline.h"

#include <cmath>

#include "core/calendar.h"

namespace rowrex {

bool Timeline::takes(Type distance) const {
  if (type_.isNumber()) return distance.isNumber();
  if (distance == Kind::Months) return type_ != Kind::Interval;
  return distance == Kind::Interval || (type_ == Kind::Null && distance.isNumber());
}

Cell Timeline::moved(Cell key, const Distance& distance, bool down) const {
  const bool isReal = distance.type == Kind::Double;
  const auto real = std::bit_cast<double>(distance.cell);
  if (type_ == Kind::Double) {
    const double length = isReal ? real : static_cast<double>(distance.cell);
    const double result = std::bit_cast<double>(key) + (down ? -length : length);
    return std::isnan(result) ? key : std::bit_cast<Cell>(result);
  }
  const int64_t farthest = down ? INT64_MIN : INT64_MAX;
  const int64_t length = !isReal ? distance.cell : (real < 0x1p63 ? static_cast<int64_t>(real) : INT64_MAX);
  const int64_t step = down ? -length : length;
  if (distance.type == Kind::Months) return addMonths(key, step).value_or(farthest);
  int64_t sum = 0;
  return __builtin_add_overflow(key, step, &sum) ? farthest : sum;
}

}  // namespace rowrex

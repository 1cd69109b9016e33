#pragma once

#include <algorithm>

#include "core/sorting.h"

namespace rowrex {

/// A number or time as an integer that rises along a sort order.
using Tick = int64_t;
/// Before and after every value's tick. NULLs lie there.
inline constexpr Tick kBeforeAll = INT64_MIN;
inline constexpr Tick kAfterAll = INT64_MAX;

/// A length along a timeline, which is not negative.
struct Distance {
  /// A number, an interval or months.
  Type type = Kind::Bigint;
  Cell cell = 0;
};

/// The values of one sort key, in its order.
class Timeline {
 public:
  Timeline() = default;
  Timeline(Type type, SortOrder order) : type_(type), order_(order) {}

  /// Whether a key of this type has distances.
  static bool suits(Type type) { return type.isNumber() || type.isTime() || type == Kind::Interval; }
  /// Whether a distance of this type can be measured on it.
  bool takes(Type distance) const;
  Type type() const { return type_; }

  Tick tickOf(Value key) const {
    if (key.isNull()) return order_.nullsFirst ? kBeforeAll : kAfterAll;
    const Tick rising =
        type_ == Kind::Double ? static_cast<Tick>(orderedBits(key.real()) ^ uint64_t{1} << 63) : key.cell;
    return std::clamp(order_.descending ? ~rising : rising, kBeforeAll + 1, kAfterAll - 1);
  }
  /// The tick that lies so far after a key, which is not NULL, in the order; or before it.
  [[gnu::always_inline]] Tick after(Value key, const Distance& distance) const {
    return tickOf(Value::ofInteger(moved(key.cell, distance, order_.descending)));
  }
  [[gnu::always_inline]] Tick before(Value key, const Distance& distance) const {
    return tickOf(Value::ofInteger(moved(key.cell, distance, !order_.descending)));
  }

 private:
  /// Stops at the end of the type's range.
  Cell moved(Cell key, const Distance& distance, bool down) const;

  Type type_;
  SortOrder order_;
};

}  // namespace rowrex

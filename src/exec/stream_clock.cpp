#include "exec/stream_clock.h"

#include <cmath>

#include "core/calendar.h"
#include "core/text.h"
#include "exec/ingest.h"
#include "match/stream/order.h"

namespace rowrex {
namespace {

void requireDistances(Type type, std::string_view feature) {
  if (Timeline::suits(type) || type == Kind::Null) return;
  inputError("invalid_type", concat(feature, " needs a first sort key that is a time or a number, not ", type.name()));
}

void writeTicks(const Timeline timeline, const Column& keys, Tick* __restrict ticks) {
  keys.widen(0, keys.size(), ticks);
  // Times and small integers are far from the ends of the timeline, so in rising order they are their own ticks.
  const bool areTicks = (keys.isNarrow() || keys.type.isTime()) && timeline.tickOf(Value::ofInteger(0)) == 0;
  for (RowId row = 0, size = areTicks ? 0 : keys.size(); row < size; ++row)
    ticks[row] = timeline.tickOf(Value::ofInteger(ticks[row]));
  for (RowId row = 0; row < keys.states.size(); ++row) {
    if (keys.states[row] == State::Null) ticks[row] = timeline.tickOf({});
  }
}

}  // namespace

StreamClock::StreamClock(Type type, SortOrder order, std::optional<double> lateness, bool runs)
    : timeline_(type, order), hasDistances_(Timeline::suits(type)), runs_(runs || lateness) {
  if (!lateness) return;
  requireDistances(type, "`allowedLateness`");
  lateness_ = {Kind::Double, Value::ofReal(type.isNumber() ? *lateness : std::round(*lateness * kMillisecond)).cell};
}

void StreamClock::moveTo(Value key) {
  latest_ = timeline_.tickOf(key);
  time_ = std::max(time_, lateness_ ? timeline_.before(key, *lateness_) : latest_);
}

RowIds StreamClock::read(const Column& keys, Buffer<Tick>& ticks) {
  ticks.resize(keys.size());
  if (hasDistances_) {
    writeTicks(timeline_, keys, ticks.data());
  } else {
    for (RowId row = 0; row < keys.size(); ++row) ticks[row] = keys[row].isNull() ? timeline_.tickOf({}) : 0;
  }
  RowIds late;
  if (ticks.empty() || (!runs_ && time_ == kBeforeAll)) return late;
  const bool isInOrder = !keys.mayHaveNulls() && ticks[0] >= std::max(time_, latest_) &&
                         (keys.ascending ? ticks[0] <= ticks.back() : isRising(ticks));
  for (RowId row = isInOrder ? keys.size() - 1 : 0; row < keys.size(); ++row) {
    if (ticks[row] < time_) {
      late.push_back(row);
    } else if (runs_ && ticks[row] > latest_ && ticks[row] != kAfterAll) {
      moveTo(keys[row]);
    }
  }
  return late;
}

void StreamClock::advanceTo(const ColumnPtr& time, Host& host) {
  const Type type = timeline_.type();
  requireDistances(type, "`advanceTo`");
  if ((*time)[0].isNull()) inputError("invalid_argument", "`advanceTo` needs a time, not NULL");
  if (type == Kind::Null) {
    earlyTime_ = time;
    return;
  }
  const ColumnPtr key = settleType(time, {"the argument of `advanceTo`", type.isTime() ? Kind::Timestamp : type}, host);
  time_ = std::max(time_, timeline_.tickOf((*key)[0]));
}

void StreamClock::continueFrom(const StreamClock& old, Host& host) {
  time_ = old.time_;
  latest_ = old.latest_;
  if (old.earlyTime_) advanceTo(old.earlyTime_, host);
}

}  // namespace rowrex

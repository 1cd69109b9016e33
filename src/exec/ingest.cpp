#include "exec/ingest.h"

#include <algorithm>
#include <cmath>

#include "core/number.h"
#include "core/text.h"
#include "expr/casts.h"
#include "expr/evaluate.h"

namespace rowrex {
namespace {

[[noreturn]] void refuseCell(const Column& column, RowId row, const ColumnRequest& request, std::string_view problem,
                             std::string advice = {}) {
  inputError("invalid_value",
             concat(request.label, " has ", quoteForMessage(formatValue(column.type, column[row])), " at index ", row,
                    ", which ", problem),
             std::move(advice));
}

RowId firstRowWithCode(const Column& column, size_t code) {
  return std::ranges::find(column.narrow, static_cast<int32_t>(code)) - column.narrow.begin();
}

/// A column's distinct texts, read as times in one date order.
struct TimeReading {
  TimeReading(const Dictionary& texts, DateOrder order) : times(texts.size(), 0), states(texts.size(), State::Null) {
    for (unread = 1; unread < texts.size(); ++unread) {
      const std::string_view text = texts[unread].text();
      if (trimSpaces(text).empty()) continue;  // an empty cell
      const auto parsed = parseTime(text, order);
      if (!parsed) return;
      times[unread] = parsed->time;
      states[unread] = State::Valid;
      anyTime = true;
      anyTimeOfDay = anyTimeOfDay || parsed->hasTimeOfDay;
    }
  }

  bool isComplete() const { return unread == times.size(); }

  Buffer<Cell> times;
  Buffer<State> states;
  /// The first code that spells no time.
  size_t unread = 0;
  bool anyTime = false;
  bool anyTimeOfDay = false;
};

/// One order has to fit the whole column.
TimeReading readTimes(const Column& column, const ColumnRequest& request) {
  const Dictionary& texts = *column.dictionary;
  if (request.dateOrder != DateOrder::Unknown) return {texts, request.dateOrder};
  TimeReading dayFirst(texts, DateOrder::DayFirst);
  const auto dependsOnOrder = [&](size_t code) {
    const std::string_view text = trimSpaces(texts[code].text());
    return text.find_first_of("/-") <= 2;
  };
  size_t code = 1;
  while (code < std::min(dayFirst.unread + 1, texts.size()) && !dependsOnOrder(code)) ++code;
  if (code >= texts.size()) return dayFirst;

  TimeReading monthFirst(texts, DateOrder::MonthFirst);
  if (!dayFirst.isComplete() || !monthFirst.isComplete())
    return dayFirst.unread >= monthFirst.unread ? std::move(dayFirst) : std::move(monthFirst);
  const size_t differing = std::ranges::mismatch(dayFirst.times, monthFirst.times).in1 - dayFirst.times.begin();
  if (differing == texts.size()) return dayFirst;
  refuseCell(column, firstRowWithCode(column, differing), request, "could be day-first or month-first",
             "set the `dateOrder` option to 'dmy' or 'mdy'");
}

/// Such a column would be ordered as text without anyone noticing. It is judged by an even sample of its rows.
bool isMostlyTimes(const Column& column) {
  constexpr uint32_t kSample = 64;
  uint32_t times = 0;
  uint32_t others = 0;
  for (RowId row = 0; row < column.size(); row += column.size() / kSample + 1) {
    const std::string_view text = column[row].isNull() ? "" : trimSpaces(column[row].text());
    if (text.empty()) continue;
    const bool isTime = std::ranges::any_of(text, isDigit) &&
                        (parseTime(text, DateOrder::DayFirst) || parseTime(text, DateOrder::MonthFirst));
    ++(isTime ? times : others);
  }
  return times > 0 && times >= 2 * others;
}

ColumnPtr settleText(ColumnPtr column, const ColumnRequest& request) {
  TimeReading reading = readTimes(*column, request);
  if (request.type && !reading.isComplete())
    refuseCell(*column, firstRowWithCode(*column, reading.unread), request, concat("is no ", request.type->name()));
  if (!request.type && !reading.isComplete() && isMostlyTimes(*column)) {
    refuseCell(*column, firstRowWithCode(*column, reading.unread), request, "is not a date like the others",
               "correct it, or read the column as text with the `types` option");
  }
  if (!request.type && !(reading.isComplete() && reading.anyTime)) return column;

  Column ofCode{.type = request.type.value_or(reading.anyTimeOfDay ? Kind::Timestamp : Kind::Date),
                .wide = std::move(reading.times)};
  if (ofCode.type == Kind::Date) {
    for (Cell& time : ofCode.wide) time = floorTo(time, kDay);
  }
  if (column->mayHaveNulls() || std::ranges::count(reading.states, State::Null) > 1)
    ofCode.states = std::move(reading.states);
  return share(take(ofCode, {reinterpret_cast<const RowId*>(column->narrow.data()), column->size()}));
}

/// Unlike CAST, this refuses to round.
ColumnPtr castColumn(const ColumnPtr& column, Type type, const ColumnRequest& request, Host& host) {
  if (!canCast(column->type, type))
    inputError("invalid_type",
               concat(request.label, " holds ", column->type.name(), ", which cannot be read as ", type.name()));
  const ColumnId id{1};
  Relation input(column->size());
  input.set(id, column);
  ExprBuilder builder(host);
  RunContext context(host, {});
  const Expr* value = builder.column(id, column->type);
  const bool isTime = column->type.isTime();
  const Expr* converted = isTime ? coerce(builder, value, type) : castTo(builder, value, type, {}, true);
  ColumnPtr result = evaluate(*converted, input, context);
  const auto isText = [](Type each) { return each.name().find("varchar") != std::string::npos; };
  const bool mayRound = !isTime && !isText(column->type) && !isText(type) && canCast(type, column->type);
  const ColumnPtr restored =
      mayRound ? evaluate(*castTo(builder, converted, column->type, {}, true), input, context) : nullptr;
  for (RowId row = 0; row < column->size() && (mayRound || result->mayHaveNulls()); ++row) {
    const Value before = (*column)[row];
    if (before.isNull() || (column->type == Kind::Varchar && trimSpaces(before.text()).empty())) continue;
    if ((*result)[row].isNull() || (mayRound && compareValues(column->type, before, (*restored)[row]) != 0)) {
      refuseCell(*column, row, request, concat("is no ", type.name()));
    }
  }
  return result;
}

}  // namespace

void markNaNsAsNull(Column& doubles) {
  const auto isNaN = [](Cell cell) { return std::isnan(std::bit_cast<double>(cell)); };
  Cell anyNaN = 0;
  for (const Cell cell : doubles.wide) anyNaN |= isNaN(cell) ? 1 : 0;
  if (anyNaN == 0) return;
  doubles.states.resize(doubles.size());
  for (RowId row = 0; row < doubles.size(); ++row) {
    const bool missing = isNaN(doubles.wide[row]);
    doubles.states[row] = missing ? State::Null : State::Valid;
    doubles.wide[row] = missing ? 0 : doubles.wide[row];
  }
}

Column fromMilliseconds(const Column& doubles, Type type, const ColumnRequest& request) {
  Column result{.type = type, .wide = Buffer<Cell>(doubles.size()), .states = doubles.states};
  for (RowId row = 0; row < doubles.size(); ++row) {
    const auto milliseconds = std::bit_cast<double>(doubles.wide[row]);
    if (!(std::abs(milliseconds) <= static_cast<double>(kTimeRange) / kMillisecond))
      refuseCell(doubles, row, request, concat("is out of range for a ", type.name()));
    const double whole = std::floor(milliseconds);
    result.wide[row] = static_cast<Cell>(whole) * kMillisecond +
                       static_cast<Cell>(std::nearbyint((milliseconds - whole) * kMillisecond));
  }
  return result;
}

ColumnPtr settleType(ColumnPtr column, const ColumnRequest& request, Host& host) {
  if (column->type == Kind::Varchar && (!request.type || request.type->isTime()))
    return settleText(std::move(column), request);
  const Type type = request.type.value_or(column->type);
  if (type == column->type) return column;
  if (column->type.isNumber() && (type.isTime() || type == Kind::Interval)) {
    const ColumnPtr doubles = column->type == Kind::Double ? column : castColumn(column, Kind::Double, request, host);
    return settleType(share(fromMilliseconds(*doubles, type == Kind::Interval ? type : Kind::Timestamp, request)),
                      request, host);
  }
  return castColumn(column, type, request, host);
}

}  // namespace rowrex

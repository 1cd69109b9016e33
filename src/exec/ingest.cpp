#include "exec/ingest.h"

#include <algorithm>
#include <cmath>

#include "core/deadline.h"
#include "core/number.h"
#include "core/text.h"
#include "expr/casts.h"
#include "expr/evaluate.h"

namespace rowrex {
namespace {

[[noreturn]] void refuseCell(const Column& column, RowId row, const ColumnRequest& request, std::string_view problem) {
  request.refuse(formatValue(column.type, column[row]), row, problem);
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
    Deadline::spend(4);
    const Value before = (*column)[row];
    if (before.isNull() || (column->type == Kind::Varchar && trimSpaces(before.text()).empty())) continue;
    if ((*result)[row].isNull() || (mayRound && compareValues(column->type, before, (*restored)[row]) != 0)) {
      refuseCell(*column, row, request, concat("is no ", type.name()));
    }
  }
  return result;
}

}  // namespace

Column fromMilliseconds(Column doubles, Type type, const ColumnRequest& request) {
  for (RowId row = 0; row < doubles.size(); ++row) {
    Deadline::spend(4);
    const auto milliseconds = std::bit_cast<double>(doubles.wide[row]);
    if (!(std::abs(milliseconds) <= static_cast<double>(kTimeRange) / kMillisecond))
      refuseCell(doubles, row, request, concat("is out of range for a ", type.name()));
    const double whole = std::floor(milliseconds);
    doubles.wide[row] = static_cast<Cell>(whole) * kMillisecond +
                        static_cast<Cell>(std::nearbyint((milliseconds - whole) * kMillisecond));
  }
  doubles.type = type;
  return doubles;
}

Column fromTimeUnits(Column counts, Type type, int64_t factor, int64_t divisor, const ColumnRequest& request) {
  const int64_t most = divisor > 1 ? INT64_MAX : (type.isTime() ? kTimeRange : 2 * kTimeRange) / factor;
  Column result{.type = type, .wide = std::move(counts.wide), .states = std::move(counts.states)};
  if (counts.isNarrow()) {
    result.wide.resize(counts.size());
    counts.widen(0, counts.size(), result.wide.data());
  }
  for (Cell& count : result.wide) {
    Deadline::spend(4);
    if (count > most || count < -most)
      request.refuse(concat(count), &count - result.wide.data(), concat("is out of range for a ", type.name()));
    count = divisor > 1 ? floorDivide(count, divisor) : count * factor;
    if (type == Kind::Date && factor != kDay) count = floorTo(count, kDay);
  }
  return result;
}

bool spellsTimes(size_t rows, const std::function<std::string_view(RowId)>& textAt, const ColumnRequest& request) {
  return request.type ? request.type->isTime() : isMostlyTimes(sampleTexts(rows, textAt));
}

Column readTimesAt(Texts texts, std::span<const RowId> places, const ColumnRequest& request) {
  constexpr std::string_view kAdvice = "correct it, or read the column as text with the `types` option";
  if (places.empty()) return readTimes(texts, request, kAdvice);
  ColumnRequest byText = request;
  byText.placeOf = [&](RowId place) { return request.place(std::ranges::find(places, place) - places.begin()); };
  return take(readTimes(texts, byText, kAdvice), places);
}

ColumnPtr settleText(ColumnPtr column, const ColumnRequest& request) {
  const auto textAt = [&](RowId row) { return (*column)[row].isNull() ? "" : (*column)[row].text(); };
  if (!spellsTimes(column->size(), textAt, request)) return column;

  // The dictionary may hold texts that no row has.
  Buffer<RowId> placeOfCode(column->dictionary->size(), kNoRow);
  Buffer<std::string_view> texts;
  RowIds places(column->size());
  for (RowId row = 0; row < column->size(); ++row) {
    Deadline::spend(4);
    RowId& place = placeOfCode[column->narrow[row]];
    if (place == kNoRow) {
      place = texts.size();
      texts.push_back(textAt(row));
    }
    places[row] = place;
  }
  return share(readTimesAt(texts, places, request));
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

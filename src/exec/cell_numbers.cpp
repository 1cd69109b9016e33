#include "exec/cell_numbers.h"

#include <algorithm>

#include "core/deadline.h"
#include "core/number.h"
#include "exec/spelled_number.h"

namespace rowrex {
namespace {

using Form = SpelledNumber::Form;

bool isAllDigits(std::string_view text) { return std::ranges::all_of(text, isDigit); }

/// `007`, or a telephone number with its `+`.
bool isCode(std::string_view text) {
  if (text.empty() || text[0] > '0' || text.size() < 2 || !isDigit(text[1])) return false;
  return text[0] == '0' || (text[0] == '+' && text.size() > 10 && isAllDigits(text.substr(1)));
}

bool areEquallyLong(Texts cells) {
  const auto first = std::ranges::find_if_not(cells, &std::string_view::empty);
  return std::ranges::all_of(cells,
                             [&](std::string_view cell) { return cell.empty() || cell.size() == first->size(); });
}

/// Cells read as numbers with one decimal mark, as far as that goes.
struct NumberReading {
  NumberReading(Texts cells, char decimalMark) : numbers(cells.size()), forms(cells.size()) {
    // V8 switches to optimised code only between calls.
    constexpr size_t kSlice = 4096;
    for (size_t end = 0; unread == end && end < cells.size();) {
      Deadline::check();
      end = std::min(end + kSlice, cells.size());
      readUpTo(end, cells, decimalMark);
    }
  }

  [[gnu::noinline]] void readUpTo(size_t end, Texts cells, char decimalMark) {
    for (; unread < end; ++unread) {
      const std::string_view cell = cells[unread];
      Form form = Form::Integer;
      if (!parsePlainNumber(cell, decimalMark, numbers[unread], form)) {
        const auto number = cell.empty() ? SpelledNumber() : parseSpelledNumber(cell, decimalMark);
        if (!number || (!number->unit.empty() && !takeUnit(number->unit))) return;
        numbers[unread] = number->cell;
        form = number->form;
        anyHuge |= form == Form::HugeInteger;
        anyEmpty |= cell.empty();
      }
      forms[unread] = form;
      anyReal |= form == Form::Real;
    }
  }

  bool takeUnit(std::string_view next) {
    if (unit.empty()) {
      unit = next;
      firstWithUnit = unread;
    }
    return unit == next;
  }
  bool isComplete() const { return unread == numbers.size(); }

  Buffer<Cell> numbers;
  Buffer<Form> forms;
  /// The first cell that spells no number, or one of another unit.
  size_t unread = 0;
  std::string_view unit;
  size_t firstWithUnit = 0;
  bool anyReal = false;
  bool anyHuge = false;
  bool anyEmpty = false;
};

/// The reading that gets furthest. If both fit the whole column, the rest of the file has to say which is meant.
NumberReading readWithSomeMark(Texts cells, const CellStyle& style, const ColumnRequest& request) {
  if (style.decimalMark != 0) return {cells, style.decimalMark};
  const bool commaIsLikely = style.likelyDecimalMark == ',';
  NumberReading likely(cells, commaIsLikely ? ',' : '.');
  if (likely.isComplete() && style.likelyDecimalMark != 0) return likely;
  NumberReading other(cells, commaIsLikely ? '.' : ',');
  if (!likely.isComplete() || !other.isComplete())
    return likely.unread >= other.unread ? std::move(likely) : std::move(other);
  const size_t row = std::ranges::mismatch(likely.numbers, other.numbers).in1 - likely.numbers.begin();
  if (row == cells.size()) return likely;
  request.refuse(cells[row], row, "could have decimals or thousands", "set the `decimal` option to '.' or ','");
}

bool isExactAsDouble(Cell integer) { return integer >= -(Cell{1} << 53) && integer <= Cell{1} << 53; }

Column doubleColumn(NumberReading reading, Texts cells, const ColumnRequest& request) {
  for (RowId row = 0; row < cells.size(); ++row) {
    Cell& number = reading.numbers[row];
    if (reading.forms[row] == Form::Real) continue;
    const bool isHuge = reading.forms[row] == Form::HugeInteger;
    const double real = isHuge ? std::bit_cast<double>(number) : static_cast<double>(number);
    if ((isHuge || !isExactAsDouble(number)) && (request.type != Kind::Double || request.isTypeAssumed) &&
        formatReal(real) != cells[row]) {
      request.refuse(cells[row], row, "would be rounded",
                     "read the column as text or as double with the `types` option");
    }
    number = std::bit_cast<Cell>(real);
  }
  return {.type = Kind::Double, .wide = std::move(reading.numbers)};
}

Column bigintColumn(Buffer<Cell> numbers) {
  if (!std::ranges::all_of(numbers, [](Cell number) { return number == static_cast<int32_t>(number); }))
    return {.type = Kind::Bigint, .wide = std::move(numbers)};
  Buffer<int32_t> narrow(numbers.size());
  std::ranges::transform(numbers, narrow.data(), [](Cell number) { return static_cast<int32_t>(number); });
  return integerColumn(std::move(narrow));
}

std::optional<SpelledNumber> parseWithSomeMark(std::string_view text, const CellStyle& style) {
  if (auto number = parseSpelledNumber(text, '.')) return number;
  const bool commaIsExpected = style.decimalMark == ',' || style.likelyDecimalMark == ',';
  const bool mayBeNetworkAddress = std::ranges::count(text, '.') == 3 && !commaIsExpected;
  return mayBeNetworkAddress ? std::nullopt : parseSpelledNumber(text, ',');
}

}  // namespace

bool isMostlyNumbers(Texts sample, const CellStyle& style) {
  std::vector<std::string_view> strays;
  std::string_view unit;
  size_t plain = 0;
  size_t amounts = 0;
  for (const std::string_view text : sample) {
    const auto number = parseWithSomeMark(text, style);
    if (number && (number->unit.empty() || isCurrencySign(number->unit))) {
      ++plain;
      continue;
    }
    if (number && unit.empty()) unit = number->unit;
    if (number && number->unit == unit) ++amounts;
    if (std::ranges::find(strays, text) == strays.end()) strays.push_back(text);
  }
  if (amounts > plain && amounts + plain == sample.size()) return true;
  // Many different strays make a column of labels, such as tickets, some of which happen to be digits.
  const size_t others = sample.size() - plain;
  return plain > others && (strays.size() <= 2 || others * 10 <= sample.size());
}

std::optional<Column> readNumbers(Texts cells, const CellStyle& style, const ColumnRequest& request) {
  if (!request.type) {
    if (std::ranges::any_of(cells, isCode)) return std::nullopt;
    // Years, postcodes and ids that were written as strings order the same either way.
    if (style.areStrings && !style.areFirstOfMany && areEquallyLong(cells) && std::ranges::all_of(cells, isAllDigits))
      return std::nullopt;
  }
  if (const auto code = request.isTypeAssumed ? std::ranges::find_if(cells, isCode) : cells.end();
      code != cells.end()) {
    request.refuse(*code, code - cells.begin(), "would lose its first character as a number",
                   "read the column as text with the `types` option");
  }
  NumberReading reading = readWithSomeMark(cells, style, request);
  if ((!request.type || request.isTypeAssumed) && !reading.unit.empty() && !isCurrencySign(reading.unit)) {
    if (!request.type && !style.areFirstOfMany && areEquallyLong(cells)) return std::nullopt;
    request.refuse(cells[reading.firstWithUnit], reading.firstWithUnit, "is a number with a unit",
                   "read the column as double, without the unit, or as text with the `types` option");
  }
  if (!reading.isComplete()) {
    const std::string_view stray = cells[reading.unread];
    if (request.type) request.refuse(stray, reading.unread, concat("is no ", request.type->name()));
    request.refuse(stray, reading.unread, "is not a number like the others", std::string(kStrayCellAdvice));
  }
  if (reading.anyHuge && !reading.anyReal && !request.type) return std::nullopt;

  const bool mayGetFractions =
      style.areFirstOfMany && !request.type && std::ranges::all_of(reading.numbers, isExactAsDouble);
  const bool anyEmpty = reading.anyEmpty;
  Column column = reading.anyReal || reading.anyHuge || mayGetFractions
                      ? doubleColumn(std::move(reading), cells, request)
                      : bigintColumn(std::move(reading.numbers));
  if (anyEmpty) {
    column.states.resize(cells.size());
    for (RowId row = 0; row < cells.size(); ++row) column.states[row] = cells[row].empty() ? State::Null : State::Valid;
  }
  return column;
}

}  // namespace rowrex

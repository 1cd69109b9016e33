#include "import.h"

#include <emscripten/bind.h>

#include <algorithm>

#include "arguments.h"
#include "core/text.h"
#include "exec/cells.h"

namespace rowrex::wasm {
namespace {

template <class T>
uintptr_t resized(Buffer<T>& buffer, size_t size) {
  return orZero({}, [&] {
    buffer.reserve(std::max<size_t>(size, 1));  // so that it has an address
    buffer.resize(size);
    return reinterpret_cast<uintptr_t>(buffer.data());
  });
}

std::string textOr(const val& text) { return text.isString() ? text.as<std::string>() : ""; }

CellStyle cellStyleOf(const val& style) {
  return {.decimalMark = textOr(style["decimal"])[0],
          .likelyDecimalMark = textOr(style["likelyDecimal"])[0],
          .nulls = style["nulls"].isArray() ? stringsOf(style["nulls"]) : std::vector<std::string>(),
          .areStrings = style["areStrings"].isTrue(),
          .areFirstOfMany = style["isBatch"].isTrue()};
}

}  // namespace

ColumnRequest columnRequestOf(const val& request) {
  const std::string type = textOr(request["type"]);
  ColumnRequest result{.label = textOr(request["label"]), .type = typeNamed(type)};
  if (!type.empty() && !result.type)
    inputError("unknown_type", concat("no type `", type, "`, which `types` gives for ", result.label),
               suggestType(type));
  result.isTypeAssumed = request["isTypeAssumed"].isTrue();
  const std::string order = textOr(request["dateOrder"]);
  if (order == "dmy") result.dateOrder = DateOrder::DayFirst;
  if (order == "mdy") result.dateOrder = DateOrder::MonthFirst;
  if (order == "ymd") result.dateOrder = DateOrder::YearFirst;
  if (val placeOf = request["placeOf"]; !placeOf.isUndefined())
    result.placeOf = [placeOf = std::move(placeOf)](RowId row) { return textOr(placeOf(row)); };
  return result;
}

uintptr_t Draft::narrow(uint32_t rows) { return resized(column_.narrow, rows); }
uintptr_t Draft::wide(uint32_t rows) { return resized(column_.wide, rows); }
uintptr_t Draft::nulls(uint32_t rows) { return resized(column_.states, rows); }
uintptr_t Draft::textBytes(uint32_t bytes) { return resized(bytes_, bytes); }
uintptr_t Draft::textLengths(uint32_t count) { return resized(lengths_, count); }

void Draft::forgetTexts() {
  dictionary_.reset();
  codeOfSent_.clear();
}

uintptr_t Draft::addTexts() {
  return orZero({}, [&] {
    if (!dictionary_) {
      dictionary_ = std::make_shared<Dictionary>();
      codeOfSent_.push_back(0);
    }
    const char* next = bytes_.data();
    for (const uint32_t length : lengths_) {
      const char* begin = next;
      for (uint32_t units = 0; units < length; ++units) {
        const auto lead = static_cast<uint8_t>(*next);
        next += lead < 0x80 ? 1 : std::countl_one(lead);
        units += lead >= 0xF0 ? 1 : 0;
      }
      codeOfSent_.push_back(dictionary_->intern({begin, next}));
    }
    return 1;
  });
}

/// Arrow leaves what lies under a NULL undefined.
void Draft::zeroNulls() {
  for (RowId row = 0; row < column_.states.size(); ++row) {
    if (column_.states[row] == State::Valid) continue;
    if (column_.isNarrow()) {
      column_.narrow[row] = 0;
    } else {
      column_.wide[row] = 0;
    }
  }
}

Buffer<std::string_view> Draft::rowTexts(bool emptyIsNull) {
  bytes_.reserve(1);  // so that an empty text has data, unlike NULL
  Buffer<std::string_view> texts(lengths_.size());
  const char* next = bytes_.data();
  for (RowId row = 0; row < texts.size(); next += lengths_[row++]) {
    const bool isNull =
        column_.mayHaveNulls() ? column_.states[row] != State::Valid : emptyIsNull && lengths_[row] == 0;
    texts[row] = isNull ? std::string_view() : std::string_view(next, lengths_[row]);
  }
  return texts;
}

Column Draft::finishPicks(const Column& choices) {
  const std::span<RowId> picks(reinterpret_cast<RowId*>(column_.narrow.data()), column_.size());
  RowId highest = 0;
  for (const RowId pick : picks) highest = std::max(highest, pick);
  for (RowId row = 0; row < picks.size() && (highest >= choices.size() || column_.mayHaveNulls()); ++row) {
    if (column_[row].isNull()) {
      picks[row] = kNoRow;
    } else if (picks[row] >= choices.size()) {
      inputError("invalid_data", "an Arrow column points outside its dictionary or its elements");
    }
  }
  return rowrex::take(choices, picks);
}

Column Draft::finishTexts() {
  if (dictionary_->size() != codeOfSent_.size()) {
    for (int32_t& code : column_.narrow) code = codeOfSent_[code];
  }
  column_.type = Kind::Varchar;
  column_.dictionary = dictionary_;
  column_.deriveStates();
  return std::move(column_);
}

Column Draft::finishArrays(const Column& elements) const {
  ColumnBuilder builder(elements.type.array(), column_.size());
  Arena arena;
  Buffer<Value> values;
  RowId next = 0;
  for (RowId row = 0; row < column_.size(); ++row) {
    values.resize(column_.narrow[row]);
    for (Value& value : values) value = elements[next++];
    builder.append(column_[row].isNull() ? Value() : Value::ofArray(values, arena));
    arena.clear();
  }
  return builder.finish();
}

val Draft::finish(const std::string& kind, const std::string& label, const val& elements) {
  return guarded({}, [&] {
    return val(ColumnHandle{
        take(kind, label, elements.isUndefined() ? nullptr : elements.as<const ColumnHandle&>().column.get())});
  });
}

ColumnPtr Draft::take(const std::string& kind, const std::string& label, const Column* elements) {
  zeroNulls();
  if (kind == "string") {
    column_ = finishTexts();
  } else if (kind == "utf8") {
    column_ = textColumn(rowTexts(false));
  } else if (kind == "picks") {
    column_ = finishPicks(*elements);
  } else if (kind == "array") {
    column_ = finishArrays(*elements);
  } else if (kind == "null") {
    column_ = nullColumn(Kind::Null, column_.size());
  } else if (kind == "number" || kind == "date") {
    column_.type = Kind::Double;
    markNaNsAsNull(column_);
    if (kind == "date") column_ = fromMilliseconds(column_, Kind::Timestamp, {label});
  } else if (kind == "bigint") {
    column_.type = Type(Kind::Bigint).markedFromBigInts();
  } else {
    column_.type = kind == "boolean" ? Kind::Boolean : Kind::Bigint;
  }
  return share(std::exchange(column_, {}));
}

val Draft::finishTimes(const std::string& type, double factor, double divisor, const std::string& label) {
  return guarded({}, [&] {
    zeroNulls();
    return val(
        ColumnHandle{share(fromTimeUnits(std::move(column_), typeNamed(type).value_or(Kind::Null),
                                         static_cast<int64_t>(factor), static_cast<int64_t>(divisor), {label}))});
  });
}

val Draft::finishCells(const val& request, const val& style) {
  return guarded({}, [&] {
    return val(ColumnHandle{share(readCells(rowTexts(true), cellStyleOf(style), columnRequestOf(request)))});
  });
}

}  // namespace rowrex::wasm

#include "import.h"

#include <emscripten/bind.h>

#include <algorithm>

#include "arguments.h"
#include "core/deadline.h"
#include "core/text.h"
#include "exec/cells.h"

namespace rowrex::wasm {
namespace {

template <class T>
uintptr_t resized(Buffer<T>& buffer, size_t size, size_t kept = 0) {
  return orZero({}, [&] {
    buffer.resize(kept);
    buffer.reserve(std::max<size_t>(size, 1));  // so that it has an address
    return reinterpret_cast<uintptr_t>(buffer.extend(size));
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
  const std::string type = textOr(request[key("type")]);
  ColumnRequest result{.label = textOr(request[key("label")]), .type = typeNamed(type)};
  if (!type.empty() && !result.type)
    inputError("unknown_type", concat("no type `", type, "`, which `types` gives for ", result.label),
               suggestType(type));
  result.isTypeAssumed = request[key("isTypeAssumed")].isTrue();
  const std::string order = textOr(request[key("dateOrder")]);
  if (order == "dmy") result.dateOrder = DateOrder::DayFirst;
  if (order == "mdy") result.dateOrder = DateOrder::MonthFirst;
  if (order == "ymd") result.dateOrder = DateOrder::YearFirst;
  if (val placeOf = request[key("placeOf")]; !placeOf.isUndefined())
    result.placeOf = [placeOf = std::move(placeOf)](RowId row) { return textOr(placeOf(row)); };
  return result;
}

uintptr_t checkTime() {
  return orZero({}, [] {
    Deadline::check();
    return 1;
  });
}

uintptr_t Draft::narrow(uint32_t rows) { return resized(column_.narrow, rows); }
uintptr_t Draft::wide(uint32_t rows) { return resized(column_.wide, rows); }
uintptr_t Draft::nulls(uint32_t rows) { return resized(column_.states, rows); }
uintptr_t Draft::textBytes(uint32_t bytes) { return resized(bytes_, bytes, addedBytes_); }
uintptr_t Draft::textLengths(uint32_t count) { return resized(lengths_, count, addedTexts_); }

void Draft::forgetTexts() {
  dictionary_.reset();
  codeOfSent_.clear();
}

uintptr_t Draft::addTexts(uint32_t bytes, bool isAscii) {
  const char* next = bytes_.data() + addedBytes_;
  for (uint32_t& length : std::span(lengths_).subspan(isAscii ? lengths_.size() : addedTexts_)) {
    const char* begin = next;
    for (uint32_t units = 0; units < length; ++units) {
      const auto lead = static_cast<uint8_t>(*next);
      next += lead < 0x80 ? 1 : std::countl_one(lead);
      units += lead >= 0xF0 ? 1 : 0;
    }
    length = next - begin;
  }
  addedBytes_ += bytes;
  addedTexts_ = lengths_.size();
  return orZero({}, [&] {
    // Short texts wait, since they may turn out to be times.
    constexpr size_t kLongerThanTimes = 48;
    if (dictionary_ || addedBytes_ / kLongerThanTimes > addedTexts_) internTexts();
    return 1;
  });
}

void Draft::internTexts() {
  if (!dictionary_) {
    dictionary_ = std::make_shared<Dictionary>();
    dictionary_->reserve(addedTexts_);
    codeOfSent_.push_back(0);
  }
  const char* next = bytes_.data();
  for (size_t index = 0; index < addedTexts_; next += lengths_[index++]) {
    Deadline::spend(4);
    codeOfSent_.push_back(dictionary_->intern({next, lengths_[index]}));
  }
  addedBytes_ = addedTexts_ = 0;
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

Buffer<std::string_view> Draft::writtenTexts(bool emptyIsNull) {
  bytes_.reserve(1);  // so that an empty text has data, unlike NULL
  Buffer<std::string_view> texts(lengths_.size());
  const char* next = bytes_.data();
  inTimedSlices(texts.size(), [&](size_t begin, size_t end) {
    for (RowId row = begin; row < end; next += lengths_[row++]) {
      const bool isNull =
          column_.mayHaveNulls() ? column_.states[row] != State::Valid : emptyIsNull && lengths_[row] == 0;
      texts[row] = isNull ? std::string_view() : std::string_view(next, lengths_[row]);
    }
  });
  return texts;
}

Column Draft::finishPicks(const Column& choices) {
  const std::span<RowId> picks(reinterpret_cast<RowId*>(column_.narrow.data()), column_.size());
  const RowId count = choices.size();
  const auto refuse = [] {
    inputError("invalid_data", "an Arrow column points outside its dictionary or its elements");
  };
  if (choices.dictionary && !column_.mayHaveNulls()) {
    const int32_t* codes = choices.narrow.data();
    for (RowId& pick : picks) {
      if (pick >= count) refuse();
      pick = codes[pick];
    }
    return withDictionary(choices.dictionary, choices.mayHaveNulls());
  }
  for (RowId row = 0; row < picks.size(); ++row) {
    if (column_[row].isNull()) {
      picks[row] = kNoRow;
    } else if (picks[row] >= count) {
      refuse();
    }
  }
  return rowrex::take(choices, picks);
}

Column Draft::withDictionary(std::shared_ptr<const Dictionary> dictionary, bool mayHaveNulls) {
  column_.type = Kind::Varchar;
  column_.dictionary = std::move(dictionary);
  if (mayHaveNulls) column_.deriveStates();
  return std::move(column_);
}

Column Draft::finishStrings() {
  internTexts();
  if (dictionary_->size() != codeOfSent_.size()) {
    for (int32_t& code : column_.narrow) code = codeOfSent_[code];
  }
  return withDictionary(dictionary_, true);
}

Column Draft::finishArrays(const Column& elements) const {
  ColumnBuilder builder(elements.type.array(), column_.size());
  Arena arena;
  Buffer<Value> values;
  RowId next = 0;
  for (RowId row = 0; row < column_.size(); ++row) {
    Deadline::spend(4);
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
  if (kind != "utf8") zeroNulls();
  if (kind == "string") {
    column_ = finishStrings();
  } else if (kind == "utf8") {
    column_ = textColumn(writtenTexts(false));
  } else if (kind == "picks") {
    column_ = finishPicks(*elements);
  } else if (kind == "array") {
    column_ = finishArrays(*elements);
  } else if (kind == "null") {
    column_ = nullColumn(Kind::Null, column_.size());
  } else if (kind == "number" || kind == "date") {
    column_.type = Kind::Double;
    markNaNsAsNull(column_);
    if (kind == "date") column_ = fromMilliseconds(std::move(column_), Kind::Timestamp, {label});
  } else if (kind == "bigint") {
    column_.type = Type(Kind::Bigint).markedFromBigInts();
  } else {
    column_.type = kind == "boolean" ? Kind::Boolean : Kind::Bigint;
  }
  return share(std::exchange(column_, {}));
}

val Draft::finishTexts(const std::string& kind, const val& written) {
  return guarded({}, [&] {
    const ColumnRequest request = columnRequestOf(written);
    const auto handle = [](Column column) { return val(ColumnHandle{share(std::move(column))}); };
    if (dictionary_) return val(ColumnHandle{settleText(share(finishStrings()), request)});
    const Buffer<std::string_view> texts = writtenTexts(false);
    if (kind == "utf8") {
      const bool areTimes = spellsTimes(texts.size(), [&](RowId row) { return texts[row]; }, request);
      return handle(areTimes ? readTimesAt(texts, {}, request) : textColumn(texts));
    }
    const Buffer<int32_t>& codes = column_.narrow;
    const auto textAt = [&](RowId row) { return codes[row] == 0 ? "" : texts[codes[row] - 1]; };
    if (!spellsTimes(codes.size(), textAt, request)) return handle(finishStrings());
    const std::span<RowId> places(reinterpret_cast<RowId*>(column_.narrow.data()), codes.size());
    for (RowId& place : places) --place;  // which makes NULL kNoRow
    return handle(readTimesAt(texts, places, request));
  });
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
    return val(ColumnHandle{share(readCells(writtenTexts(true), cellStyleOf(style), columnRequestOf(request)))});
  });
}

}  // namespace rowrex::wasm

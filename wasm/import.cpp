#include "import.h"

#include <emscripten/bind.h>

#include <algorithm>

#include "arguments.h"
#include "core/text.h"
#include "exec/cells.h"

namespace rowrex::wasm {
namespace {

template <class T, class Stored>
val resizedView(Buffer<Stored>& buffer, size_t size) {
  return guarded({}, [&] {
    buffer.resize(size);
    return val(emscripten::typed_memory_view(size, reinterpret_cast<T*>(buffer.data())));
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
  const std::string order = textOr(request["dateOrder"]);
  if (order == "dmy") result.dateOrder = DateOrder::DayFirst;
  if (order == "mdy") result.dateOrder = DateOrder::MonthFirst;
  if (order == "ymd") result.dateOrder = DateOrder::YearFirst;
  if (val placeOf = request["placeOf"]; !placeOf.isUndefined())
    result.placeOf = [placeOf = std::move(placeOf)](RowId row) { return textOr(placeOf(row)); };
  return result;
}

val Draft::int32s(uint32_t rows) { return resizedView<int32_t>(column_.narrow, rows); }
val Draft::int64s(uint32_t rows) { return resizedView<int64_t>(column_.wide, rows); }
val Draft::doubles(uint32_t rows) { return resizedView<double>(column_.wide, rows); }
val Draft::nulls() { return resizedView<uint8_t>(column_.states, column_.size()); }
val Draft::textBytes(uint32_t bytes) { return resizedView<uint8_t>(bytes_, bytes); }
val Draft::textLengths(uint32_t count) { return resizedView<uint32_t>(lengths_, count); }

val Draft::addTexts() {
  return guarded({}, [&] {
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
    return val::undefined();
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
  return take(choices, picks);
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
    zeroNulls();
    if (kind == "string") {
      column_ = finishTexts();
    } else if (kind == "utf8") {
      column_ = textColumn(rowTexts(false));
    } else if (kind == "picks") {
      column_ = finishPicks(*elements.as<const ColumnHandle&>().column);
    } else if (kind == "array") {
      column_ = finishArrays(*elements.as<const ColumnHandle&>().column);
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
    return val(ColumnHandle{share(std::move(column_))});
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
    return val(ColumnHandle{share(readCells(rowTexts(true), cellStyleOf(style), columnRequestOf(request)))});
  });
}

}  // namespace rowrex::wasm

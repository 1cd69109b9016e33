#include "import.h"

#include <algorithm>
#include <cmath>

#include "arguments.h"
#include "core/deadline.h"
#include "core/text.h"
#include "exec/cells.h"

namespace rowrex::wasm {
namespace {

template <class T>
T* resized(Buffer<T>& buffer, size_t size, size_t kept = 0) {
  buffer.resize(kept);
  buffer.reserve(std::max<size_t>(size, 1));  // so that it has an address
  return buffer.extend(size);
}

/// Whether each is its index plus one, as the codes of distinct texts are.
bool countsFromOne(std::span<const int32_t> codes) {
  return std::ranges::all_of(codes, [next = 1](int32_t code) mutable { return code == next++; });
}

void markNaNsAsNull(Column& doubles) {
  if (!doubles.mayHaveNulls()) doubles.states = Buffer<State>(doubles.size(), State::Valid);
  for (RowId row = 0; row < doubles.size(); ++row) {
    if (!std::isnan(std::bit_cast<double>(doubles.wide[row]))) continue;
    doubles.states[row] = State::Null;
    doubles.wide[row] = 0;
  }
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

uintptr_t handleOf(ColumnPtr column) { return reinterpret_cast<uintptr_t>(new ColumnPtr(std::move(column))); }

void* Draft::resize(Part part, uint32_t size) {
  switch (part) {
    case Part::Narrow: return resized(column_.narrow, size);
    case Part::Wide: return resized(column_.wide, size);
    case Part::Nulls: return resized(column_.states, size);
    case Part::TextBytes: return resized(bytes_, size, addedBytes_);
    default: return resized(lengths_, size, addedTexts_);
  }
}

void Draft::survey(ValueKind kind, uint32_t end) {
  if (kind == ValueKind::Number || kind == ValueKind::Date) survey_.addDoubles({column_.wide.data(), end});
  if (kind == ValueKind::Integer && column_.isNarrow()) survey_.addIntegers({column_.narrow.data(), end});
  if (kind == ValueKind::Picks) survey_.addPicks({column_.narrow.data(), end});
}

void Draft::setOnly(ValueKind kind, double value) {
  if (kind == ValueKind::Number || kind == ValueKind::Date) return column_.wide.push_back(std::bit_cast<Cell>(value));
  column_.narrow.push_back(static_cast<int32_t>(value));
}

void Draft::forgetTexts() {
  dictionary_.reset();
  codeOfSent_.clear();
}

void Draft::addTexts(uint32_t bytes, bool isAscii) {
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
  // Short texts wait, since they may turn out to be times.
  constexpr size_t kLongerThanTimes = 48;
  if (dictionary_ || addedBytes_ / kLongerThanTimes > addedTexts_) internTexts();
}

void Draft::internTexts() {
  if (!dictionary_) {
    dictionary_ = std::make_shared<Dictionary>();
    dictionary_->reserve(addedTexts_);
    codeOfSent_.reserve(addedTexts_ + 1);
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

void Draft::finishPicks(const Column& choices) {
  const std::span<RowId> picks(reinterpret_cast<RowId*>(column_.narrow.data()), column_.size());
  const RowId count = choices.size();
  const auto refuse = [] {
    inputError("invalid_data", "an Arrow column points outside its dictionary or its elements");
  };
  if (choices.dictionary && !column_.mayHaveNulls()) {
    if (survey_.hasPickFrom(count)) refuse();
    if (!countsFromOne(choices.narrow)) {
      for (RowId& pick : picks) pick = choices.narrow[pick - 1];
    }
    return setDictionary(choices.dictionary, choices.mayHaveNulls());
  }
  for (RowId row = 0; row < picks.size(); ++row) {
    if (column_[row].isNull()) {
      picks[row] = kNoRow;
    } else if (--picks[row] >= count) {
      refuse();
    }
  }
  column_ = rowrex::take(choices, picks);
}

void Draft::setDictionary(std::shared_ptr<const Dictionary> dictionary, bool mayHaveNulls) {
  column_.type = Kind::Varchar;
  column_.dictionary = std::move(dictionary);
  if (mayHaveNulls) column_.deriveStates();
}

void Draft::finishStrings() {
  internTexts();
  if (dictionary_->size() != codeOfSent_.size()) {
    for (int32_t& code : column_.narrow) code = codeOfSent_[code];
  }
  setDictionary(dictionary_, true);
}

/// Repeats only make it slower.
void Draft::finishDistinctTexts() {
  const Buffer<std::string_view> texts = writtenTexts(false);
  const auto dictionary = std::make_shared<Dictionary>();
  dictionary->reserve(texts.size());
  std::ranges::transform(texts, column_.narrow.extend(texts.size()), [&](std::string_view text) {
    Deadline::spend(4);
    return text.data() != nullptr ? dictionary->intern(text) : 0;
  });
  column_.states.clear();
  setDictionary(dictionary, true);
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

ColumnPtr Draft::take(ValueKind kind, const Column* elements, std::string_view label) {
  survey(kind, column_.size());
  if (kind != ValueKind::Utf8 && kind != ValueKind::DistinctUtf8) zeroNulls();
  switch (kind) {
    case ValueKind::Null: column_ = nullColumn(Kind::Null, column_.size()); break;
    case ValueKind::Boolean: column_.type = Kind::Boolean; break;
    case ValueKind::Integer: column_.type = Kind::Bigint; break;
    case ValueKind::Bigint: column_.type = Type(Kind::Bigint).markedFromBigInts(); break;
    case ValueKind::Number:
    case ValueKind::Date:
      column_.type = Kind::Double;
      if (survey_.hasNaN()) markNaNsAsNull(column_);
      if (kind == ValueKind::Date)
        column_ = fromMilliseconds(std::move(column_), Kind::Timestamp, {std::string(label)});
      break;
    case ValueKind::String: finishStrings(); break;
    case ValueKind::Array: column_ = finishArrays(*elements); break;
    case ValueKind::Utf8: column_ = textColumn(writtenTexts(false)); break;
    case ValueKind::DistinctUtf8: finishDistinctTexts(); break;
    case ValueKind::Picks: finishPicks(*elements); break;
  }
  if (taken_.use_count() != 1) taken_ = std::make_shared<Column>();
  taken_->type = column_.type;
  taken_->ascending = std::exchange(survey_, {}).isAscending() && kind != ValueKind::Picks && !column_.mayHaveNulls();
  taken_->dictionary = std::move(column_.dictionary);
  taken_->storage = std::move(column_.storage);
  const auto handOver = [](auto& from, auto& to) {
    to.swap(from);
    from.clear();
  };
  handOver(column_.narrow, taken_->narrow);
  handOver(column_.wide, taken_->wide);
  handOver(column_.states, taken_->states);
  return taken_;
}

ColumnPtr Draft::takeTexts(ValueKind kind, const val& written) {
  if (dictionary_) return settleText(take(kind), columnRequestOf(written));
  // Most texts are no times, and then the rest of the request need not be read.
  const ColumnRequest typed = written[key("type")].isUndefined() ? ColumnRequest() : columnRequestOf(written);
  const Buffer<std::string_view> texts = writtenTexts(false);
  if (kind == ValueKind::Utf8) {
    const bool areTimes = spellsTimes(texts.size(), [&](RowId row) { return texts[row]; }, typed);
    return share(areTimes ? readTimesAt(texts, {}, columnRequestOf(written)) : textColumn(texts));
  }
  const Buffer<int32_t>& codes = column_.narrow;
  const auto textAt = [&](RowId row) { return codes[row] == 0 ? "" : texts[codes[row] - 1]; };
  if (!spellsTimes(codes.size(), textAt, typed)) return take(kind);
  const std::span<RowId> places(reinterpret_cast<RowId*>(column_.narrow.data()), codes.size());
  for (RowId& place : places) --place;  // which makes NULL kNoRow
  return share(readTimesAt(texts, places, columnRequestOf(written)));
}

ColumnPtr Draft::takeTimes(Type type, int64_t factor, int64_t divisor, const std::string& label) {
  zeroNulls();
  return share(fromTimeUnits(std::move(column_), type, factor, divisor, {label}));
}

ColumnPtr Draft::takeCells(const val& request, const val& style) {
  return share(readCells(writtenTexts(true), cellStyleOf(style), columnRequestOf(request)));
}

}  // namespace rowrex::wasm

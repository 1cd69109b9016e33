// Building JavaScript objects from here costs a microsecond a property, which is more than a small query or a stream's
// push can spare. So a result is described by a list of numbers, which JavaScript reads in one go.
#include "export.h"

#include <algorithm>
#include <array>
#include <deque>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/calendar.h"
#include "core/text.h"
#include "engine.h"

namespace rowrex::wasm {
namespace {

/// The typed array that values become.
enum class ArrayKind : uint8_t { Absent, Uint8, Uint16, Int32, Uint32, BigInt64, Float64, Float64OfInt32 };

/// Of the character that begins with this byte of UTF-8, or none if it does not begin one.
uint32_t utf16UnitsOf(char byte) {
  return (static_cast<int8_t>(byte) >= -0x40 ? 1 : 0) + (static_cast<uint8_t>(byte) >= 0xF0 ? 1 : 0);
}

bool areSafeIntegers(std::span<const Cell> cells) {
  return std::ranges::all_of(cells, [](Cell cell) { return isSafeInteger(cell); });
}

/// Which texts of a dictionary have gone out with a result.
struct SentTexts {
  const Dictionary* dictionary;
  /// If so, under their own codes.
  bool isWhole = false;
  /// Else, the code that each got, or 0. Empty if that was not kept.
  Buffer<int32_t> recoded;

  bool hasAll(const Column& column) const {
    const auto has = [&](int32_t code) { return code == 0 || recoded[code] != 0; };
    return isWhole || (!recoded.empty() && std::ranges::all_of(column.narrow, has));
  }
};

class Exporter {
 public:
  uintptr_t write(QueryResult result, std::string_view queryText) {
    clear();
    result_ = std::move(result);
    word(result_.rows);
    columns(result_.columns);
    word(result_.matches ? 1 : 0);
    if (result_.matches) matches(*result_.matches);
    name(result_.warnings.empty() ? "" : warningsAsJson(queryText));
    return reinterpret_cast<uintptr_t>(words_.data());
  }

  void clear() {
    result_ = {};
    words_.clear();
    made_.clear();
    sent_.clear();
    elements_.clear();
  }

 private:
  void word(uint32_t value) { words_.push_back(value); }
  void name(std::string_view text) {
    word(text.size());
    std::ranges::copy(text, reinterpret_cast<char*>(words_.extend((text.size() + 3) / 4)));
  }
  template <class T>
  void array(ArrayKind kind, std::span<const T> values) {
    word(static_cast<uint32_t>(kind));
    word(reinterpret_cast<uintptr_t>(values.data()));
    word(values.size());
  }
  template <class T>
  void array(ArrayKind kind, const Buffer<T>& values) {
    array(kind, std::span<const T>(values));
  }
  /// Lists an array that is yet to be filled.
  template <class T>
  T* newArray(ArrayKind kind, size_t size) {
    auto* values = reinterpret_cast<T*>(made_.emplace_back(size * sizeof(T)).data());
    array(kind, std::span<const T>(values, size));
    return values;
  }
  void absent() { word(static_cast<uint32_t>(ArrayKind::Absent)); }

  std::string warningsAsJson(std::string_view queryText) const {
    nlohmann::json warnings;
    for (const Diagnostic& warning : result_.warnings) warnings.push_back(describe(warning, queryText));
    return warnings.dump();
  }

  void texts(const Column& column) {
    const Dictionary& dictionary = *column.dictionary;
    // A clause's partition keys, for one, have mostly gone out already in its result.
    const auto earlier = std::ranges::find(sent_, &dictionary, &SentTexts::dictionary);
    if (earlier != sent_.end() && earlier->hasAll(column)) {
      codes(column, *earlier);
      return word(earlier - sent_.begin());
    }
    SentTexts& sent = sent_.emplace_back(&dictionary);
    Buffer<int32_t> chosen;
    if (dictionary.size() <= column.size() / 4) {
      sent.isWhole = true;
      for (size_t code = 1; code < dictionary.size(); ++code) chosen.push_back(code);
      codes(column, sent);
    } else if (dictionary.size() / 16 <= column.size()) {
      sent.recoded = Buffer<int32_t>(dictionary.size(), 0);
      for (const int32_t code : column.narrow) {
        if (code == 0 || sent.recoded[code] != 0) continue;
        chosen.push_back(code);
        sent.recoded[code] = chosen.size();
      }
      codes(column, sent);
    } else {
      // A few rows of a large dictionary are quicker sent with their repeats.
      std::ranges::transform(column.narrow, newArray<int32_t>(ArrayKind::Int32, column.size()), [&](int32_t code) {
        if (code != 0) chosen.push_back(code);
        return code == 0 ? 0 : static_cast<int32_t>(chosen.size());
      });
    }
    word(sent_.size() - 1);
    chunks(dictionary, chosen);
  }

  void codes(const Column& column, const SentTexts& sent) {
    const auto write = [&](auto* codes) {
      if (sent.isWhole) return void(std::ranges::copy(column.narrow, codes));
      std::ranges::transform(column.narrow, codes, [to = sent.recoded.data()](int32_t code) { return to[code]; });
    };
    if (sent.dictionary->size() <= UINT16_MAX) return write(newArray<uint16_t>(ArrayKind::Uint16, column.size()));
    sent.isWhole ? array(ArrayKind::Int32, column.narrow) : write(newArray<int32_t>(ArrayKind::Int32, column.size()));
  }

  /// A few long strings, for JavaScript to cut up.
  void chunks(const Dictionary& dictionary, const Buffer<int32_t>& sent) {
    constexpr size_t kChunkBytes = size_t{1} << 24;
    auto* length = newArray<uint32_t>(ArrayKind::Uint32, sent.size());
    for (const int32_t* next = sent.begin(); next != sent.end();) {
      Buffer<char>& chunk = made_.emplace_back();
      const int32_t* first = next;
      size_t bytes = 0;
      for (; next != sent.end() && bytes <= kChunkBytes; ++next) bytes += dictionary[*next].text().size();
      char* written = chunk.extend(bytes);
      for (const int32_t code : std::span(first, next)) {
        uint32_t units = 0;
        for (const char byte : dictionary[code].text()) units += utf16UnitsOf(*written++ = byte);
        *length++ = units;
      }
      array(ArrayKind::Uint8, chunk);
    }
    absent();
  }

  void numbers(const Column& column, Type type) {
    if (type == Kind::Double) return array(ArrayKind::Float64, column.wide);
    if (type == Kind::Bigint && (type.fromBigInts() || !areSafeIntegers(column.wide))) {
      if (!column.isNarrow()) return array(ArrayKind::BigInt64, column.wide);
      return column.widen(0, column.size(), newArray<Cell>(ArrayKind::BigInt64, column.size()));
    }
    if (column.isNarrow()) return array(ArrayKind::Float64OfInt32, column.narrow);
    auto* numbers = newArray<double>(ArrayKind::Float64, column.size());
    if (type.isTime() || type == Kind::Interval) {
      std::ranges::transform(column.wide, numbers, [=](Cell cell) { return toJsNumber(type, cell); });
    } else {
      std::ranges::copy(column.wide, numbers);
    }
  }

  /// What a JavaScript Date has no room for.
  void microseconds(const Column& column) {
    const auto pastMillisecond = [](Cell cell) { return static_cast<uint16_t>(cell - floorTo(cell, kMillisecond)); };
    if (std::ranges::none_of(column.wide, pastMillisecond)) return absent();
    std::ranges::transform(column.wide, newArray<uint16_t>(ArrayKind::Uint16, column.size()), pastMillisecond);
  }

  void arrays(const Column& column, Type type) {
    ColumnBuilder elements(type.element());
    auto* lengths = newArray<int32_t>(ArrayKind::Int32, column.size());
    for (RowId row = 0; row < column.size(); ++row) {
      const auto list = column[row].isNull() ? std::span<const Value>() : column[row].elements();
      for (const Value element : list) elements.append(element);
      lengths[row] = static_cast<int32_t>(list.size());
    }
    values(elements_.emplace_back(elements.finish()), type.element());
  }

  /// Small results keep asking for the same.
  const std::string& nameOf(Type type) {
    auto& [known, text] = typeNames_[static_cast<size_t>(type.kind())];
    if (text.empty() || known != type) text = (known = type).name();
    return text;
  }

  void values(const Column& column, Type type) {
    name(nameOf(type));
    std::ranges::find(column.states, State::Null) != column.states.end() ? array(ArrayKind::Uint8, column.states)
                                                                         : absent();
    if (type == Kind::Varchar) return texts(column);
    if (type.kind() == Kind::Array) return arrays(column, type);
    numbers(column, type);
    if (type == Kind::Timestamp) microseconds(column);
  }

  void columns(const std::vector<NamedColumn>& all) {
    word(all.size());
    for (const NamedColumn& column : all) {
      name(column.name);
      values(*column.column, column.type);
    }
  }

  /// Memory that is new to the process costs more than a pass over the values.
  template <class T>
  void smallNumbers(ArrayKind kind, const Buffer<T>& values) {
    Buffer<char>& bytes = made_.emplace_back(asBytes(values));
    bytes.size() == values.size() ? array(ArrayKind::Uint8, bytes) : array(kind, values);
  }

  /// The source rows, and where each match begins among them. If most are in no match, those are left out.
  void matchedRows(const MatchLog& log) {
    const uint64_t count = std::accumulate(log.lengths.begin(), log.lengths.end(), uint64_t{0});
    if (!log.sourceRows || count > log.sourceRows->size() / 2) {
      log.sourceRows ? array(ArrayKind::Uint32, *log.sourceRows) : absent();
      return array(ArrayKind::Uint32, log.starts);
    }
    auto* rows = newArray<RowId>(ArrayKind::Uint32, count);
    auto* starts = newArray<RowId>(ArrayKind::Uint32, log.starts.size());
    const RowId* source = log.sourceRows->data();
    for (uint32_t match = 0, next = 0; match < log.starts.size(); ++match) {
      starts[match] = next;
      for (const RowId row : std::span(source + log.starts[match], log.lengths[match])) rows[next++] = row;
    }
  }

  void matches(const Matches& matches) {
    const MatchLog& log = matches.log;
    word(log.overflowed ? 1 : 0);
    word(log.variables.size());
    for (const std::string& variable : log.variables) name(variable);
    matchedRows(log);
    smallNumbers(ArrayKind::Uint32, log.lengths);
    smallNumbers(ArrayKind::Uint16, log.labels);
    array(ArrayKind::Uint32, log.firstMatches);
    columns(matches.partitionKeys);
  }

  QueryResult result_;
  /// By kind.
  std::array<std::pair<Type, std::string>, static_cast<size_t>(Kind::Array) + 1> typeNames_;
  Buffer<uint32_t> words_;
  std::vector<Buffer<char>> made_;
  std::vector<SentTexts> sent_;
  std::deque<Column> elements_;
};

Exporter& exporter() {
  static Exporter only;
  return only;
}

}  // namespace

double toJsNumber(Type type, Cell cell) {
  if (type == Kind::Double) return std::bit_cast<double>(cell);
  if (type.isTime()) return static_cast<double>(floorDivide(cell, kMillisecond));
  return static_cast<double>(cell) / (type == Kind::Interval ? kMillisecond : 1);
}

uintptr_t exportResult(QueryResult result, std::string_view queryText) {
  try {
    return exporter().write(std::move(result), queryText);
  } catch (...) {
    releaseResult();
    throw;
  }
}

void releaseResult() { exporter().clear(); }

}  // namespace rowrex::wasm

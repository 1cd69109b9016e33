#include "export.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/calendar.h"
#include "core/text.h"
#include "engine.h"

namespace rowrex::wasm {
namespace {

template <class T, class Stored>
val viewAs(const Buffer<Stored>& values) {
  static_assert(sizeof(T) == sizeof(Stored));
  return val(emscripten::typed_memory_view(values.size(), reinterpret_cast<const T*>(values.data())));
}

template <class T, class Stored>
val copyAs(const Buffer<Stored>& values) {
  return viewAs<T>(values).template call<val>("slice");
}

/// Only the texts that occur, in a few long strings for JavaScript to cut up.
void exportTexts(const Column& column, val& exported) {
  constexpr size_t kChunkBytes = size_t{1} << 24;
  const Dictionary& dictionary = *column.dictionary;
  val chunks = val::array();
  std::string chunk;
  Buffer<uint32_t> lengths;
  const auto add = [&](size_t code) {
    const std::string_view text = dictionary[code].text();
    if (chunk.size() > kChunkBytes) chunks.call<void>("push", toJsString(std::exchange(chunk, {})));
    chunk += text;
    lengths.push_back(countUtf16Units(text));
  };
  if (dictionary.size() <= column.size() / 4) {
    for (size_t code = 1; code < dictionary.size(); ++code) add(code);
    exported.set("values", copyAs<int32_t>(column.narrow));
  } else {
    Buffer<int32_t> recoded(dictionary.size(), 0);
    Buffer<int32_t> codes(column.size());
    std::ranges::transform(column.narrow, codes.data(), [&](int32_t code) {
      if (code == 0 || recoded[code] != 0) return recoded[code];
      add(code);
      return recoded[code] = static_cast<int32_t>(lengths.size());
    });
    exported.set("values", copyAs<int32_t>(codes));
  }
  chunks.call<void>("push", toJsString(chunk));
  exported.set("chunks", chunks);
  exported.set("lengths", copyAs<uint32_t>(lengths));
}

val exportNumbers(const Column& column, Type type) {
  if (type == Kind::Double) return copyAs<double>(column.wide);
  if (type == Kind::Bigint && (type.fromBigInts() || !std::ranges::all_of(column.wide, isSafeInteger))) {
    if (!column.isNarrow()) return copyAs<int64_t>(column.wide);
    Buffer<Cell> cells(column.size());
    column.widen(0, column.size(), cells.data());
    return copyAs<int64_t>(cells);
  }
  if (column.isNarrow()) return val::global("Float64Array").new_(viewAs<int32_t>(column.narrow));
  Buffer<double> numbers(column.size());
  if (type.isTime() || type == Kind::Interval) {
    std::ranges::transform(column.wide, numbers.data(), [=](Cell cell) { return toJsNumber(type, cell); });
  } else {
    std::ranges::copy(column.wide, numbers.data());
  }
  return copyAs<double>(numbers);
}

/// What a JavaScript Date has no room for.
void exportMicroseconds(const Column& column, val& exported) {
  const auto pastMillisecond = [](Cell cell) { return static_cast<uint16_t>(cell - floorTo(cell, kMillisecond)); };
  if (std::ranges::none_of(column.wide, pastMillisecond)) return;
  Buffer<uint16_t> microseconds(column.size());
  std::ranges::transform(column.wide, microseconds.data(), pastMillisecond);
  exported.set("microseconds", copyAs<uint16_t>(microseconds));
}

val exportColumn(const Column& column, Type type) {
  val exported = val::object();
  exported.set("type", type.name());
  if (std::ranges::find(column.states, State::Null) != column.states.end())
    exported.set("nulls", copyAs<uint8_t>(column.states));
  if (type == Kind::Varchar) {
    exportTexts(column, exported);
  } else if (type.kind() == Kind::Array) {
    ColumnBuilder elements(type.element());
    Buffer<int32_t> lengths(column.size(), 0);
    for (RowId row = 0; row < column.size(); ++row) {
      if (column[row].isNull()) continue;
      for (const Value element : column[row].elements()) elements.append(element);
      lengths[row] = static_cast<int32_t>(column[row].elements().size());
    }
    exported.set("values", copyAs<int32_t>(lengths));
    exported.set("elements", exportColumn(elements.finish(), type.element()));
  } else {
    exported.set("values", exportNumbers(column, type));
    if (type == Kind::Timestamp) exportMicroseconds(column, exported);
  }
  return exported;
}

val exportColumns(const std::vector<NamedColumn>& columns) {
  val exported = val::array();
  for (uint32_t i = 0; i < columns.size(); ++i) {
    val column = exportColumn(*columns[i].column, columns[i].type);
    column.set("name", toJsString(columns[i].name));
    exported.set(i, column);
  }
  return exported;
}

val exportMatches(const Matches& matches) {
  const MatchLog& log = matches.log;
  val exported = val::object();
  exported.set("overflowed", log.overflowed);
  exported.set("variables", val::array(log.variables));
  exported.set("starts", copyAs<uint32_t>(log.starts));
  exported.set("lengths", copyAs<uint32_t>(log.lengths));
  exported.set("labels", copyAs<uint16_t>(log.labels));
  exported.set("firstMatches", copyAs<uint32_t>(log.firstMatches));
  if (log.sourceRows && !log.labels.empty()) exported.set("sourceRows", copyAs<uint32_t>(*log.sourceRows));
  exported.set("partitionKeys", exportColumns(matches.partitionKeys));
  return exported;
}

}  // namespace

double toJsNumber(Type type, Cell cell) {
  if (type == Kind::Double) return std::bit_cast<double>(cell);
  if (type.isTime()) return static_cast<double>(floorDivide(cell, kMillisecond));
  return static_cast<double>(cell) / (type == Kind::Interval ? kMillisecond : 1);
}

val exportResult(const QueryResult& result, std::string_view queryText) {
  val exported = val::object();
  exported.set("rows", result.rows);
  exported.set("columns", exportColumns(result.columns));
  if (result.matches) exported.set("matches", exportMatches(*result.matches));
  if (!result.warnings.empty()) {
    nlohmann::json warnings;
    for (const Diagnostic& warning : result.warnings) warnings.push_back(describe(warning, queryText));
    exported.set("warnings", warnings.dump());
  }
  return exported;
}

}  // namespace rowrex::wasm

#include "partitions.h"

#include <array>

#include "core/excerpt.h"
#include "export.h"

namespace rowrex::wasm {
namespace {

val copyOf(const RowIds& rows) {
  return val(emscripten::typed_memory_view(rows.size(), rows.data())).call<val>("slice");
}

val arrayOf(const std::vector<std::string>& names) {
  val array = val::array();
  for (const std::string& name : names) array.call<void>("push", toJsString(name));
  return array;
}

}  // namespace

val exportPartitions(SearchedRows partitions, std::string_view queryText, const val& read) {
  static constexpr std::array kModes{"one", "all", "allOmitEmpty", "allWithUnmatched"};
  const Excerpt pattern = excerptOf(queryText, partitions.pattern);
  val span = val::object();
  span.set("start", pattern.utf16Begin);
  span.set("end", pattern.utf16End);

  val exported = val::object();
  exported.set("span", span);
  exported.set("table", partitions.table ? toJsString(*partitions.table) : val::null());
  exported.set("orderBy", arrayOf(partitions.orderBy));
  exported.set("conditionColumns", arrayOf(partitions.conditionColumns));
  exported.set("resultRows",
               partitions.resultRows ? val(kModes.at(static_cast<size_t>(*partitions.resultRows))) : val::null());
  exported.set("rows", copyOf(partitions.rows));
  exported.set("bounds", copyOf(partitions.bounds));
  exported.set("keys", read(exportResult(std::move(partitions.keys), {})));
  exported.set("input", read(exportResult(std::move(partitions.input), {})));
  return exported;
}

}  // namespace rowrex::wasm

#include "inspection.h"

#include "arguments.h"
#include "export.h"

namespace rowrex::wasm {
namespace {

std::optional<uint32_t> countOf(const val& request, const char* name) {
  const val value = request[name];
  return value.isNumber() ? std::optional(value.as<uint32_t>()) : std::nullopt;
}

PatternChoice patternChoiceOf(const val& request) {
  const PatternChoice defaults;
  return {countOf(request, "pattern").value_or(defaults.pattern),
          countOf(request, "maxStates").value_or(defaults.maxStates)};
}

}  // namespace

AutomataRequest automataRequestOf(const val& request) {
  AutomataRequest result{patternChoiceOf(request)};
  if (const val word = request["word"]; word.isArray()) {
    auto& rows = result.word.emplace();
    for (const val& row : emscripten::vecFromJSArray<val>(word)) rows.push_back(stringsOf(row));
  }
  return result;
}

TraceRequest traceRequestOf(const val& request, Catalog& catalog) {
  TraceRequest result{patternChoiceOf(request)};
  result.inputRow = countOf(request, "inputRow");
  result.partition = countOf(request, "partition").value_or(result.partition);
  result.startRow = countOf(request, "startRow").value_or(result.startRow);
  result.maxSteps = countOf(request, "maxSteps").value_or(result.maxSteps);
  if (const val prune = request["prune"]; !prune.isUndefined()) result.prune = prune.isTrue();
  if (const val names = request["keys"]; names.isArray()) {
    auto& keys = result.keys.emplace();
    for (const std::string& name : stringsOf(names)) keys.push_back({name, catalog.parameter("partition." + name)});
  }
  return result;
}

val exportTrace(Trace trace) {
  val exported = val::object();
  exported.set("head", toJsString(trace.head));
  exported.set("steps", toJsString(trace.steps));
  exported.set("keys", exportResult(std::move(trace.partitionKeys), {}));
  return exported;
}

}  // namespace rowrex::wasm

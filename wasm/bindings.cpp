// The module's interface. wasm/src/module.d.ts is its other half.
#include <emscripten/bind.h>

#include <nlohmann/json.hpp>

#include "arguments.h"
#include "core/text.h"
#include "engine.h"
#include "export.h"
#include "import.h"
#include "inspection.h"
#include "js_host.h"
#include "js_stream.h"
#include "partitions.h"

namespace rowrex::wasm {
namespace {

class JsEngine {
 public:
  explicit JsEngine(val callHost) : host_(std::move(callHost)), engine_(host_) {}

  val compile(const val& written) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] { return val(engine_.compile(query) != nullptr); });
  }

  uintptr_t run(const val& written, val catalog, const val& options) {
    const QueryText query = queryTextOf(written);
    return orZero(query.text, [&] {
      JsCatalog tables(std::move(catalog));
      return exportResult(engine_.run(query, tables, runOptionsOf(options)), query.text);
    });
  }

  val stream(const val& written, val catalog, const val& options, const val& settings) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] {
      return val(std::make_shared<JsStream>(engine_, query, std::move(catalog), options, settings));
    });
  }

  val explain(const val& written, val catalog, const val& options) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] {
      JsCatalog tables(std::move(catalog));
      return toJsString(engine_.explain(query, tables, runOptionsOf(options)).dump());
    });
  }

  val translate(const val& written, val catalog, const val& options, const val& isFlat) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] {
      JsCatalog tables(std::move(catalog));
      return toJsString(
          engine_.translate(query, tables, runOptionsOf(options), [&](const auto& table, const auto& column) {
            return isFlat(toJsString(table), toJsString(column)).isTrue();
          }));
    });
  }

  val planRefresh(const val& written, val catalog) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] {
      JsCatalog tables(std::move(catalog));
      return toJsString(engine_.planRefresh(query, tables).dump());
    });
  }

  val automata(const val& written, const val& request) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text,
                   [&] { return toJsString(describeAutomata(query, automataRequestOf(request), host_).dump()); });
  }

  val trace(const val& written, val catalog, const val& options, const val& request) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] {
      JsCatalog tables(std::move(catalog));
      return exportTrace(engine_.trace(query, tables, runOptionsOf(options), traceRequestOf(request, tables)));
    });
  }

  val partitions(const val& written, val catalog, const val& options, const val& read) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] {
      JsCatalog tables(std::move(catalog));
      std::optional<SearchedRows> found = engine_.partitions(query, tables, runOptionsOf(options));
      return found ? exportPartitions(std::move(*found), query.text, read) : val::null();
    });
  }

  val defineFunction(const std::string& name, const val& arguments, const std::string& result, bool isAggregate,
                     bool takesNulls) {
    return guarded({}, [&] {
      engine_.defineFunction({name, stringsOf(arguments), result, isAggregate, takesNulls});
      return val::undefined();
    });
  }

  /// A resident column is worth checking for order once.
  val settle(const ColumnHandle& handle, const val& request, bool resident) {
    return guarded({}, [&] {
      ColumnPtr column = settleType(handle.column, columnRequestOf(request), host_);
      if (resident) column->ascending = isAscending(*column);
      return val(ColumnHandle{std::move(column)});
    });
  }

 private:
  JsHost host_;
  Engine engine_;
};

std::string typeOf(const ColumnHandle& handle) { return handle.column->type.name(); }

}  // namespace

EMSCRIPTEN_BINDINGS(rowrex) {
  using emscripten::class_;
  emscripten::function("takeFailure", &takeFailure);
  emscripten::function("releaseResult", &releaseResult);
  emscripten::function("checkTime", &checkTime);
  class_<ColumnHandle>("ColumnHandle").function("type", &typeOf);
  class_<Draft>("Draft")
      .constructor<>()
      .function("narrow", &Draft::narrow)
      .function("wide", &Draft::wide)
      .function("nulls", &Draft::nulls)
      .function("textBytes", &Draft::textBytes)
      .function("textLengths", &Draft::textLengths)
      .function("addTexts", &Draft::addTexts)
      .function("forgetTexts", &Draft::forgetTexts)
      .function("finish", &Draft::finish)
      .function("finishTexts", &Draft::finishTexts)
      .function("finishTimes", &Draft::finishTimes)
      .function("finishCells", &Draft::finishCells);
  class_<JsEngine>("Engine")
      .constructor<val>()
      .function("compile", &JsEngine::compile)
      .function("run", &JsEngine::run)
      .function("stream", &JsEngine::stream)
      .function("explain", &JsEngine::explain)
      .function("translate", &JsEngine::translate)
      .function("planRefresh", &JsEngine::planRefresh)
      .function("automata", &JsEngine::automata)
      .function("trace", &JsEngine::trace)
      .function("partitions", &JsEngine::partitions)
      .function("defineFunction", &JsEngine::defineFunction)
      .function("settle", &JsEngine::settle);
}

}  // namespace rowrex::wasm

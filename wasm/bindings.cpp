// The module's interface. wasm/src/module.d.ts is its other half.
#include <emscripten/bind.h>

#include <nlohmann/json.hpp>

#include "arguments.h"
#include "core/text.h"
#include "engine.h"
#include "export.h"
#include "import.h"
#include "inspection.h"
#include "js_catalog.h"
#include "js_host.h"
#include "js_stream.h"
#include "partitions.h"

namespace rowrex::wasm {
namespace {

class JsEngine {
 public:
  explicit JsEngine(val callHost) : host_(std::move(callHost)), engine_(host_) {}

  val compile(uintptr_t written) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] { return val(engine_.compile(query) != nullptr); });
  }

  uintptr_t run(uintptr_t written, const val& options) {
    const QueryText query = queryTextOf(written);
    return orZero(query.text,
                  [&] { return exportResult(engine_.run(query, catalog_, runOptionsOf(options)), query.text); });
  }

  uintptr_t stream(uintptr_t written, const val& options, const val& settings) {
    const QueryText query = queryTextOf(written);
    return orZero(query.text,
                  [&] { return reinterpret_cast<uintptr_t>(new JsStream(engine_, query, options, settings)); });
  }

  val explain(uintptr_t written, const val& options) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text,
                   [&] { return toJsString(engine_.explain(query, catalog_, runOptionsOf(options)).dump()); });
  }

  val translate(uintptr_t written, const val& options, const val& isFlat) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] {
      return toJsString(
          engine_.translate(query, catalog_, runOptionsOf(options), [&](const auto& table, const auto& column) {
            return isFlat(toJsString(table), toJsString(column)).isTrue();
          }));
    });
  }

  val planRefresh(uintptr_t written) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] { return toJsString(engine_.planRefresh(query, catalog_).dump()); });
  }

  val automata(uintptr_t written, const val& request) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text,
                   [&] { return toJsString(describeAutomata(query, automataRequestOf(request), host_).dump()); });
  }

  val trace(uintptr_t written, const val& options, const val& request) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] {
      return exportTrace(engine_.trace(query, catalog_, runOptionsOf(options), traceRequestOf(request, catalog_)));
    });
  }

  val partitions(uintptr_t written, const val& options, const val& read) {
    const QueryText query = queryTextOf(written);
    return guarded(query.text, [&] {
      std::optional<SearchedRows> found = engine_.partitions(query, catalog_, runOptionsOf(options));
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
  uintptr_t settle(uintptr_t handle, const val& request, bool resident) {
    return orZero({}, [&] {
      ColumnPtr column = settleType(objectAt<ColumnPtr>(handle), columnRequestOf(request), host_);
      if (resident) column->ascending = isAscending(*column);
      return handleOf(std::move(column));
    });
  }

 private:
  JsHost host_;
  JsCatalog catalog_;
  Engine engine_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(rowrex) {
  emscripten::function("takeFailure", &takeFailure);
  emscripten::class_<JsEngine>("Engine")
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

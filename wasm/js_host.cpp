#include "js_host.h"

#include <emscripten/bind.h>

#include <cmath>
#include <optional>
#include <vector>

#include "core/deadline.h"
#include "core/number.h"
#include "core/text.h"
#include "core/time_text.h"
#include "export.h"

namespace rowrex::wasm {
namespace {

val toJs(Type type, Value value) {
  Deadline::spend(16);
  if (value.isNull()) return val::null();
  switch (type.kind()) {
    case Kind::Boolean: return val(value.isTrue());
    case Kind::Varchar: return toJsString(value.text());
    case Kind::Array: {
      val array = val::array();
      uint32_t index = 0;
      for (const Value element : value.elements()) array.set(index++, toJs(type.element(), element));
      return array;
    }
    default:
      if (type == Kind::Bigint && (type.fromBigInts() || !isSafeInteger(value.cell))) return val(value.cell);
      return type.isTime() ? val::global("Date").new_(toJsNumber(type, value.cell)) : val(toJsNumber(type, value.cell));
  }
}

std::optional<Value> valueOf(std::optional<int64_t> integer) {
  return integer ? std::optional(Value::ofInteger(*integer)) : std::nullopt;
}

std::optional<Value> fromNumber(Type type, double number) {
  if (std::isnan(number)) return Value();
  if (type == Kind::Double) return Value::ofReal(number);
  if (type == Kind::Interval) return valueOf(roundToInteger(number * kMillisecond));
  const auto integer = roundToInteger(number);
  const bool fits = (type == Kind::Bigint || type == Kind::Months) && std::trunc(number) == number;
  return fits ? valueOf(integer) : std::nullopt;
}

std::optional<Value> fromDate(Type type, double milliseconds) {
  const auto time = static_cast<int64_t>(milliseconds) * kMillisecond;
  if (!type.isTime() || !isInTimeRange(time)) return std::nullopt;
  return Value::ofInteger(type == Kind::Date ? floorTo(time, kDay) : time);
}

/// Empty if the value is not of the type.
std::optional<Value> fromJs(Type type, const val& value, Arena& arena) {
  Deadline::spend(16);
  if (value.isNull()) return Value();
  if (value.isNumber()) return fromNumber(type, value.as<double>());
  if (value.isString())
    return type == Kind::Varchar ? std::optional(Value::ofText(value.as<std::string>(), arena)) : std::nullopt;
  if (value.isTrue() || value.isFalse())
    return type == Kind::Boolean ? std::optional(Value::ofBoolean(value.isTrue())) : std::nullopt;
  if (value.isArray()) {
    if (type.kind() != Kind::Array) return std::nullopt;
    std::vector<Value> elements(value["length"].as<uint32_t>());
    for (uint32_t i = 0; i < elements.size(); ++i) {
      const auto element = fromJs(type.element(), value[i], arena);
      if (!element) return std::nullopt;
      elements[i] = *element;
    }
    return Value::ofArray(elements, arena);
  }
  if (value.instanceof(val::global("Date"))) return fromDate(type, value.call<double>("getTime"));
  if (!type.isNumber()) return std::nullopt;
  const auto integer = value.as<int64_t>();
  return type == Kind::Bigint ? Value::ofInteger(integer) : Value::ofReal(static_cast<double>(integer));
}

}  // namespace

Value JsHost::call(const Request& request, Arena& arena) {
  val arguments = val::array();
  for (uint32_t i = 0; i < request.arguments.size(); ++i)
    arguments.set(i, toJs(request.argumentTypes[i], request.arguments[i]));
  const val result = call_(static_cast<int>(request.callee), std::string(request.function), arguments);
  if (isThrown(result)) return Value::ofFailure(errorOfThrown(result, request.span), arena);
  if (const auto value = fromJs(request.resultType, result, arena)) return *value;
  const std::string message =
      concat("`", request.function, "` returned ", quoteForMessage(val::global("String")(result).as<std::string>()),
             ", which is no ", request.resultType.name());
  return Value::ofFailure(Error(Phase::Runtime, {"function_failed", message, request.span}), arena);
}

EMSCRIPTEN_BINDINGS(host) { emscripten::function("millisecondsLeft", &Deadline::millisecondsLeft); }

}  // namespace rowrex::wasm

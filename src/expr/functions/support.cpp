#include "expr/functions/support.h"

#include "core/limits.h"

namespace rowrex {

Value invalid(const Call& call, std::string_view message) {
  return call.fail("invalid_argument", std::string(message));
}

const Expr* firstArgument(ExprBuilder& /*builder*/, Exprs arguments, Span /*span*/) { return arguments[0]; }

Value joinValues(const Call& call, Type type, std::span<const Value> values, Value separator, Value forNull) {
  std::string text;
  bool any = false;
  for (const Value value : values) {
    if (value.isNull() && forNull.isNull()) continue;
    if (std::exchange(any, true)) text += separator.text();
    text += value.isNull() ? formatValue(Kind::Varchar, forNull) : formatValue(type, value);
    checkValueSize(text.size());
  }
  return call.text(text);
}

std::vector<Value> argumentsOf(const Call& call) {
  std::vector<Value> values(call.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = call[i];
  return values;
}

}  // namespace rowrex

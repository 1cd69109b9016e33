#include "plan/special_calls.h"

#include <algorithm>
#include <array>

#include "core/calendar.h"
#include "core/text.h"
#include "plan/bind_window.h"
#include "plan/match_expr_binder.h"

namespace rowrex {
namespace {

using Op = ast::Expr::Op;

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool isBareUnit(const ast::Expr& expr) { return isBareWord(expr) && timeUnitNamed(expr.path[0].text); }

/// How many of the unit's boundaries lie between two times.
Respelling boundaries(const Respelling& unit, const Respelling& from, const Respelling& to) {
  return {"date_diff", {unit, {"date_trunc", {unit, from}}, {"date_trunc", {unit, to}}}};
}

const Expr* bindRespelling(ExprBinder& expressions, const Respelling& part, Span span) {
  if (part.isWord) return expressions.builder().text(part.written->path[0].text, part.written->span);
  if (part.written != nullptr) return expressions.bind(*part.written);
  Exprs arguments;
  for (const Respelling& argument : part.arguments) arguments.push_back(bindRespelling(expressions, argument, span));
  return makeCall(expressions.builder(), part.function, std::move(arguments), span);
}

}  // namespace

bool isBareWord(const ast::Expr& expr) {
  return expr.op == Op::Column && expr.path.size() == 1 && !expr.path[0].quoted;
}

std::optional<Respelling> respell(const ast::Expr& call, FunctionRef<bool(PathView)> isTimeColumn) {
  const std::string& name = call.text;
  const auto& arguments = call.arguments;
  const auto value = [&](size_t index) { return Respelling{.written = &arguments[index]}; };
  const auto word = [&](size_t index) {
    return Respelling{.written = &arguments[index], .isWord = isBareWord(arguments[index])};
  };
  if (arguments.size() == 3) {
    if (isOneOf(name, {"dateadd", "timestampadd"})) return Respelling{"date_add", {word(0), value(1), value(2)}};
    if (name == "datediff") return boundaries(word(0), value(1), value(2));
    if (arguments[0].op == Op::String || !isBareUnit(arguments[2])) return std::nullopt;
    if (isOneOf(name, {"date_diff", "datetime_diff"})) return boundaries(word(2), value(1), value(0));
    if (name == "timestamp_diff") return Respelling{"date_diff", {word(2), value(1), value(0)}};
  } else if (arguments.size() == 2) {
    if (isOneOf(name, {"date_add", "datetime_add", "timestamp_add"})) return Respelling{"+", {value(0), value(1)}};
    if (isOneOf(name, {"date_sub", "datetime_sub", "timestamp_sub"})) return Respelling{"-", {value(0), value(1)}};
    if (name == "normalize" && isBareWord(arguments[1]) &&
        isOneOf(arguments[1].path[0].folded, {"NFC", "NFD", "NFKC", "NFKD"})) {
      return Respelling{name, {value(0), word(1)}};
    }
    if (name == "date_part" || (name == "date_trunc" && isBareUnit(arguments[0]) &&
                                (!isBareUnit(arguments[1]) || isTimeColumn(arguments[1].path))))
      return Respelling{name, {word(0), value(1)}};
    if (isOneOf(name, {"date_trunc", "datetime_trunc", "timestamp_trunc"}) && arguments[0].op != Op::String &&
        isBareUnit(arguments[1])) {
      return Respelling{"date_trunc", {word(1), value(0)}};
    }
  }
  return std::nullopt;
}

const Expr* bindOtherSpelling(ExprBinder& expressions, const ast::Expr& call) {
  const auto respelled = respell(call, [&](PathView path) {
    const Field* field = expressions.scope().find(path);
    return field != nullptr && expressions.binder().read(field->id)->type.isTime();
  });
  if (!respelled) return nullptr;
  refuseAggregateClauses(call);
  return bindRespelling(expressions, *respelled, call.span);
}

std::string_view bareFunctionNamed(PathView path) {
  if (path.size() > 1 || path[0].quoted) return {};
  const std::string name = asciiLower(path[0].text);
  if (name == "current_date") return "current_date";
  return isOneOf(name, {"current_timestamp", "localtimestamp", "sysdate", "systimestamp"}) ? "now" : "";
}

const Expr* bindBareFunction(ExprBinder& expressions, PathView path) {
  const std::string_view function = bareFunctionNamed(path);
  return function.empty() ? nullptr : makeCall(expressions.builder(), function, {}, path[0].span);
}

bool isContextualFunction(std::string_view name) { return isPatternFunction(name) || isWindowFunction(name); }

void refuseUnknownFunction(const Binder& binder, const ast::Expr& call) {
  const std::string upper = asciiUpper(call.text);
  if (isWindowFunction(call.text)) compileError("invalid_call", concat(upper, " needs OVER here"), call.span);
  if (isPatternFunction(call.text))
    compileError("invalid_navigation", concat(upper, " can stand only in MEASURES and DEFINE"), call.span);
  if (isOneOf(call.text, {"running", "final"}))
    compileError("invalid_navigation", concat(upper, " takes no parentheses"), call.span,
                 concat("write it as in ", upper, " LAST(price)"));
  if (call.text == "row") unsupported("a row of several values", call.span, "write each value by itself");
  if (call.text == "timestampdiff")
    unsupported(upper, call.span,
                "engines differ on it: use DATE_DIFF for whole units, or DATEDIFF for boundaries crossed");
  if (isOneOf(call.text, {"match_rowtime", "match_proctime"}))
    unsupported(upper, call.span, "use LAST of the time column");
  if (isOneOf(call.text, {"any", "some", "all"}))
    unsupported("a comparison with ANY, SOME or ALL", call.span, "use IN, MIN or MAX");
  if (isOneOf(call.text, {"offset", "safe_offset", "ordinal", "safe_ordinal"}))
    unsupported(upper, call.span, "write the index alone, counted from 1");
  if (isOneOf(call.text, {"rollup", "cube", "grouping", "unnest", "struct", "map", "random", "rand", "uuid"}))
    unsupported(upper, call.span);
  std::vector<std::string> names{"prev", "next", "first", "last", "classifier", "match_number"};
  for (const Registry* registry : {&binder.userFunctions(), &Registry::builtIn()}) {
    for (const auto& [name, entry] : registry->entries()) names.emplace_back(name);
  }
  compileError("unknown_function", concat("no function `", call.path.empty() ? call.text : call.path[0].text, "`"),
               call.path.empty() ? call.span : call.path[0].span, didYouMean(call.text, names));
}

}  // namespace rowrex

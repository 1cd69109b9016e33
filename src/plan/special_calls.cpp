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

/// Rewrites one call, in which a bare word may stand for a text, such as a unit of time.
class Respelling {
 public:
  Respelling(ExprBinder& expressions, const ast::Expr& call) : expressions_(expressions), call_(call) {}

  const Expr* value(size_t index) const { return expressions_.bind(call_.arguments[index]); }
  const Expr* word(size_t index) const {
    const ast::Expr& argument = call_.arguments[index];
    return isBareWord(argument) ? expressions_.builder().text(argument.path[0].text, argument.span) : value(index);
  }
  /// In `DATE_TRUNC(day, month)`, only the columns tell which is the unit.
  bool isTimeColumn(size_t index) const {
    const Field* field = expressions_.scope().find(call_.arguments[index].path);
    return field != nullptr && expressions_.binder().read(field->id)->type.isTime();
  }
  const Expr* make(std::string_view function, Exprs arguments) const {
    refuseAggregateClauses(call_);
    return makeCall(expressions_.builder(), function, std::move(arguments), call_.span);
  }
  /// How many of the unit's boundaries lie between two times.
  const Expr* boundaries(const Expr* unit, const Expr* from, const Expr* to) const {
    return make("date_diff", {unit, make("date_trunc", {unit, from}), make("date_trunc", {unit, to})});
  }

 private:
  ExprBinder& expressions_;
  const ast::Expr& call_;
};

}  // namespace

bool isBareWord(const ast::Expr& expr) {
  return expr.op == Op::Column && expr.path.size() == 1 && !expr.path[0].quoted;
}

const Expr* bindOtherSpelling(ExprBinder& expressions, const ast::Expr& call) {
  const std::string& name = call.text;
  const auto& arguments = call.arguments;
  const Respelling spelled(expressions, call);
  if (arguments.size() == 3) {
    if (isOneOf(name, {"dateadd", "timestampadd"}))
      return spelled.make("date_add", {spelled.word(0), spelled.value(1), spelled.value(2)});
    if (name == "datediff") return spelled.boundaries(spelled.word(0), spelled.value(1), spelled.value(2));
    if (arguments[0].op == Op::String || !isBareUnit(arguments[2])) return nullptr;
    if (isOneOf(name, {"date_diff", "datetime_diff"}))
      return spelled.boundaries(spelled.word(2), spelled.value(1), spelled.value(0));
    if (name == "timestamp_diff")
      return spelled.make("date_diff", {spelled.word(2), spelled.value(1), spelled.value(0)});
  } else if (arguments.size() == 2) {
    if (isOneOf(name, {"date_add", "datetime_add", "timestamp_add"}))
      return spelled.make("+", {spelled.value(0), spelled.value(1)});
    if (isOneOf(name, {"date_sub", "datetime_sub", "timestamp_sub"}))
      return spelled.make("-", {spelled.value(0), spelled.value(1)});
    if (name == "normalize" && isBareWord(arguments[1]) &&
        isOneOf(arguments[1].path[0].folded, {"NFC", "NFD", "NFKC", "NFKD"})) {
      return spelled.make(name, {spelled.value(0), spelled.word(1)});
    }
    if (name == "date_part" ||
        (name == "date_trunc" && isBareUnit(arguments[0]) && (!isBareUnit(arguments[1]) || spelled.isTimeColumn(1))))
      return spelled.make(name, {spelled.word(0), spelled.value(1)});
    if (isOneOf(name, {"date_trunc", "datetime_trunc", "timestamp_trunc"}) && arguments[0].op != Op::String &&
        isBareUnit(arguments[1])) {
      return spelled.make("date_trunc", {spelled.word(1), spelled.value(0)});
    }
  }
  return nullptr;
}

const Expr* bindBareFunction(ExprBinder& expressions, PathView path) {
  if (path.size() > 1 || path[0].quoted) return nullptr;
  const std::string name = asciiLower(path[0].text);
  if (!isOneOf(name, {"current_date", "current_timestamp", "localtimestamp", "sysdate", "systimestamp"}))
    return nullptr;
  return makeCall(expressions.builder(), name == "current_date" ? "current_date" : "now", {}, path[0].span);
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

// Hamelin's expressions, with their fields as written. Its own forms, such as `@15m`, become calls of SQL's functions.
#include <algorithm>
#include <array>
#include <ranges>

#include "core/limits.h"
#include "core/number.h"
#include "core/text.h"
#include "syntax/hamelin/builder.h"

namespace rowrex::hamelin {
namespace {

using Parser = Builder::Parser;

struct Length {
  /// Empty if none is written.
  std::string count;
  /// As SQL spells it.
  std::string unit;

  bool isCalendar() const { return unit == "month" || unit == "quarter" || unit == "year"; }
};

Length lengthOf(const antlr4::Token& token) {
  static constexpr auto kUnits = std::to_array<std::pair<const char*, std::string_view>>({
      {"millisecond", " ms milli millis millisecond milliseconds "},
      {"second", " s sec secs second seconds "},
      {"minute", " m min mins minute minutes "},
      {"hour", " h hr hrs hour hours "},
      {"day", " d day days "},
      {"week", " w week weeks "},
      {"month", " mon mons month months "},
      {"quarter", " q quarter quarters "},
      {"year", " y yr yrs year years "},
  });
  const std::string written = token.getText();
  const size_t digits = written.find_first_not_of("0123456789.");
  const std::string unit = written.substr(digits);
  for (const auto& [name, spellings] : kUnits) {
    // Elsewhere, `M` is often a month.
    if (unit != "M" && spellings.find(concat(" ", asciiLower(unit), " ")) != std::string_view::npos)
      return {written.substr(0, digits), name};
  }
  compileError("invalid_literal", concat("no unit of time `", unit, "`"), spanOf(token),
               "the units are ms, s, m, h, d, w, mon, q and y, one to a number, as in `1h + 30m`");
}

ast::Expr number(std::string digits, Span span) { return {.op = Op::Number, .span = span, .text = std::move(digits)}; }

ast::Expr interval(const antlr4::Token& token) {
  const Span span = spanOf(token);
  const Length length = lengthOf(token);
  if (length.isCalendar() && length.count.find('.') != std::string::npos)
    compileError("invalid_literal", concat("a number of ", length.unit, "s must be whole"), span);
  ast::Expr result = node(Op::Interval, "", listOf(number(length.count, span)), span);
  result.path = {{length.unit, asciiUpper(length.unit), false, span}};
  return result;
}

ast::Expr asTimestamp(ast::Expr value, Span span) {
  const char* kind = value.op == Op::String ? "literal" : "cast";
  return castNode(kind, std::move(value), {.type = Kind::Timestamp, .name = "timestamp"}, span);
}

ast::Expr truncated(ast::Expr time, const antlr4::Token& token) {
  const Span span = time.span.through(spanOf(token));
  const Length length = lengthOf(token);
  const auto count = length.count.empty() ? 1 : parseInteger(length.count).value_or(0);
  if (count < 1)
    compileError("invalid_literal", "a time is truncated to a whole number of units, at least 1", spanOf(token));
  const auto unit = [&] { return text(length.unit, span); };
  ast::Expr start = call("date_trunc", listOf(unit(), std::move(time)), span);
  if (count == 1) return start;
  const char* fixedOrigin = length.unit == "week" ? "1970-01-05 00:00:00" : "1970-01-01 00:00:00";
  const ast::Expr origin = asTimestamp(text(length.isCalendar() ? "2000-01-01 00:00:00" : fixedOrigin, span), span);
  const ast::Expr step = number(length.count, span);
  ast::Expr units = call("date_diff", listOf(unit(), origin, std::move(start)), span);
  ast::Expr steps = call("floor", listOf(operation("/", listOf(std::move(units), step), span)), span);
  steps = castNode("cast", std::move(steps), {.type = Kind::Bigint, .name = "bigint"}, span);
  return call("date_add", listOf(unit(), operation("*", listOf(std::move(steps), step), span), origin), span);
}

ast::Expr literal(const antlr4::Token& token) {
  const Span span = spanOf(token);
  switch (token.getType()) {
    case Parser::INTERVAL: return interval(token);
    case Parser::NUMBER: return number(token.getText(), span);
    case Parser::STRING: return text(unquoted(token), span);
    case Parser::PARAMETER: return {.op = Op::Parameter, .span = span, .text = token.getText().substr(1)};
    case Parser::NULL_: return {.op = Op::Null, .span = span};
    default: return {.op = Op::Boolean, .span = span, .text = asciiLower(token.getText())};
  }
}

}  // namespace

ast::Name Builder::name(antlr4::ParserRuleContext* context) const {
  const antlr4::Token& token = *context->getStart();
  const bool quoted = token.getType() == Parser::QUOTED_NAME;
  ast::Name result = lowering_.name(quoted ? unquoted(token) : token.getText(), quoted, spanOf(token));
  if (result.text.empty()) compileError("syntax_error", "this name is empty", result.span);
  if (ast::isAtOrUnder(result, Lowering::helpers())) unsupported(concat("the name `", result.text, "`"), result.span);
  return result;
}

ast::Path Builder::path(antlr4::ParserRuleContext* context) const {
  ast::Path result;
  for (auto* part : context->getRuleContexts<antlr4::ParserRuleContext>()) result.push_back(name(part));
  if (result.size() > kMaxNesting) refuseDeepNesting(spanOf(context));
  return result;
}

ast::Expr Builder::expression(Parser::ExpressionContext* context) {
  return connected("or", context->conjunction(), spanOf(context), [&](Parser::ConjunctionContext* conjunction) {
    return connected("and", conjunction->negation(), spanOf(conjunction), [&](auto* each) { return negation(each); });
  });
}

std::vector<ast::Expr> Builder::expressions(Parser::ListContext* context) {
  std::vector<ast::Expr> result;
  if (context == nullptr) return result;
  for (auto* each : context->expression()) result.push_back(expression(each));
  return result;
}

ast::Expr Builder::negation(Parser::NegationContext* context) {
  ast::Expr result = sum(context->sum());
  if (auto* each = context->test()) result = negatedIf(each->NOT() != nullptr, test(each, std::move(result)));
  for (size_t i = context->NOT().size(); i > 0; --i)
    result = operation("not", listOf(std::move(result)), spanOf(context));
  return result;
}

ast::Expr Builder::test(Parser::TestContext* context, ast::Expr subject) {
  const Span span = spanOf(static_cast<Parser::NegationContext*>(context->parent)->sum()).through(spanOf(context));
  if (context->IS() != nullptr) return operation("is null", listOf(std::move(subject)), span);
  if (context->sum() == nullptr) {
    std::vector<ast::Expr> operands = expressions(context->list());
    if (operands.empty()) return {.op = Op::Boolean, .span = span, .text = "false"};
    operands.insert(operands.begin(), std::move(subject));
    return operation("in", std::move(operands), span);
  }
  ast::Expr other = sum(context->sum());
  if (context->IN() != nullptr) return call("contains", listOf(std::move(other), std::move(subject)), span);
  const std::string op = context->comparison->getText();
  const bool isEqual = op == "==";
  if (!isEqual && op != "!=" && op != "<>")
    return operation(op.c_str(), listOf(std::move(subject), std::move(other)), span);
  if (subject.op == Op::Null || other.op == Op::Null)
    return negatedIf(!isEqual, operation("is null", listOf(std::move(other.op == Op::Null ? subject : other)), span));
  return operation(isEqual ? "=" : "<>", listOf(std::move(subject), std::move(other)), span);
}

ast::Expr Builder::sum(Parser::SumContext* context) {
  return leftToRight(context->product(), context->operators, [&](Parser::ProductContext* product) {
    return leftToRight(product->operand(), product->operators, [&](auto* each) { return operand(each); });
  });
}

ast::Expr Builder::operand(Parser::OperandContext* context) {
  ast::Expr result = primary(context->primary());
  if (context->truncation != nullptr) result = truncated(std::move(result), *context->truncation);
  for (const antlr4::Token* sign : std::views::reverse(context->signs))
    result = withSign(sign->getText(), std::move(result), spanOf(*sign).through(spanOf(context)));
  return result;
}

ast::Expr Builder::primary(Parser::PrimaryContext* context) {
  if (context->literal != nullptr) return literal(*context->literal);
  if (context->function != nullptr) return function(context);
  if (context->path() != nullptr) return column(path(context->path()));
  if (context->expression() != nullptr) return expression(context->expression());
  return operation("array", expressions(context->list()), spanOf(context));
}

ast::Expr Builder::function(Parser::PrimaryContext* context) {
  const Span span = spanOf(context);
  const std::string function = asciiLower(context->function->getText());
  std::vector<ast::Expr> arguments = expressions(context->list());
  if (context->star != nullptr || (function == "count" && arguments.empty()))
    arguments.push_back({.op = Op::Star, .span = span});
  if (function == "ts" || function == "today") {
    if (arguments.size() != (function == "ts" ? 1 : 0))
      compileError("invalid_call", concat("`", function, "` takes ", function == "ts" ? "1 argument" : "no arguments"),
                   span);
    if (function == "ts") return asTimestamp(std::move(arguments[0]), span);
    return call("date_trunc", listOf(text("day", span), call("now", {}, span)), span);
  }
  ast::Expr result = call(function.c_str(), std::move(arguments), span);
  result.path = {name(context)};
  return result;
}

}  // namespace rowrex::hamelin

// Expressions. Forms with a syntax of their own, such as `TRIM(LEADING FROM x)`, become plain calls.
#include <ranges>

#include "core/limits.h"
#include "core/number.h"
#include "core/text.h"
#include "syntax/tree_builder.h"

namespace rowrex {
namespace {

using Sql = TreeBuilder::Sql;
using Op = ast::Expr::Op;

ast::TypeName namedType(Sql::NameContext* name, bool withPrecision) {
  const std::string written = asciiLower(name->getText()) + (withPrecision ? " precision" : "");
  if (written == "time") unsupported("the type TIME", spanOf(name), "use TIMESTAMP, or an interval since midnight");
  const auto type = typeNamed(written);
  if (!type)
    compileError("unknown_type", concat("no type `", name->getText(), "`"), spanOf(name), suggestType(written));
  return {.type = *type, .name = written};
}

std::optional<int64_t> sizeInType(antlr4::tree::TerminalNode* number) {
  if (number == nullptr) return std::nullopt;
  if (const auto size = parseInteger(number->getText())) return size;
  compileError("unknown_type", "a type's size must be a whole number", spanOf(*number->getSymbol()));
}

}  // namespace

std::vector<ast::Expr> fieldsOf(ast::Expr row) {
  const bool isRow = row.op == Op::Call && row.text == "row" && !row.arguments.empty();
  return isRow ? std::move(row.arguments) : listOf(std::move(row));
}

ast::Expr TreeBuilder::expression(Sql::ExpressionContext* context) {
  ast::Expr result =
      connected("or", context->conjunction(), spanOf(context), [&](Sql::ConjunctionContext* conjunction) {
        return connected("and", conjunction->negation(), spanOf(conjunction),
                         [&](auto* each) { return negation(each); });
      });
  deepest_ = std::max(deepest_, result.depth);
  return result;
}

std::optional<ast::Expr> TreeBuilder::optionalExpression(Sql::ExpressionContext* context) {
  return context != nullptr ? std::optional(expression(context)) : std::nullopt;
}

std::vector<ast::Expr> TreeBuilder::expressions(const std::vector<Sql::ExpressionContext*>& contexts) {
  std::vector<ast::Expr> result;
  result.reserve(contexts.size());
  for (auto* context : contexts) result.push_back(expression(context));
  return result;
}

template <class Build>
ast::Expr TreeBuilder::enclosing(Build build) {
  const uint32_t outer = std::exchange(deepest_, 0);
  ast::Expr result = build();
  result.depth = std::max(result.depth, std::exchange(deepest_, outer) + 1);
  if (result.depth > kMaxExpressionDepth) refuseLargeExpression(result.span);
  return result;
}

ast::Expr TreeBuilder::negation(Sql::NegationContext* context) {
  ast::Expr result = concatenated(context->concatenated());
  for (auto* each : context->test()) result = negatedIf(each->NOT() != nullptr, test(each, std::move(result)));
  for (size_t i = context->NOT().size(); i > 0; --i)
    result = node(Op::Operator, "not", listOf(std::move(result)), spanOf(context));
  return result;
}

ast::Expr TreeBuilder::test(Sql::TestContext* context, ast::Expr subject) {
  const Span span = subject.span.through(spanOf(context));
  std::vector<ast::Expr> operands = listOf(std::move(subject));
  for (auto* each : context->concatenated()) operands.push_back(concatenated(each));
  for (auto* each : context->expression()) operands.push_back(expression(each));
  if (context->query() != nullptr) {
    return enclosing([&] {
      ast::Expr result = node(Op::Subquery, "in", std::move(operands), span);
      result.query = query(context->query());
      return result;
    });
  }
  if (context->TRUE() != nullptr || context->FALSE() != nullptr) {
    operands.push_back(literal(*context->getStop()));
    return negatedIf(true, node(Op::Operator, "is distinct from", std::move(operands), span));
  }
  std::string op = asciiLower(context->children[context->NOT() != nullptr ? 1 : 0]->getText());
  if (context->IS() != nullptr) op = context->DISTINCT() != nullptr ? "is distinct from" : "is null";
  return node(Op::Operator, op == "!=" ? "<>" : op, std::move(operands), span);
}

ast::Expr TreeBuilder::concatenated(Sql::ConcatenatedContext* context) {
  return leftToRight(context->sum(), context->operators, [&](Sql::SumContext* sum) {
    return leftToRight(sum->product(), sum->operators, [&](Sql::ProductContext* product) {
      return leftToRight(product->operand(), product->operators, [&](auto* each) { return operand(each); });
    });
  });
}

ast::Expr TreeBuilder::operand(Sql::OperandContext* context) {
  ast::Expr result = enclosing([&] { return primary(context->primary()); });
  for (auto* suffix : context->suffix()) {
    const Span span = result.span.through(spanOf(suffix));
    if (suffix->ZONE() != nullptr)
      unsupported("AT TIME ZONE", spanOf(suffix), "all times are in UTC; add the offset as an interval");
    result = suffix->type() != nullptr
                 ? castNode("cast", std::move(result), typeName(suffix->type()), span)
                 : node(Op::Operator, "[]", listOf(std::move(result), expression(suffix->expression())), span);
  }
  for (const antlr4::Token* sign : std::views::reverse(context->signs)) {
    const Span span = spanOf(*sign).through(result.span);
    result = withSign(sign->getText(), std::move(result), span);
  }
  return result;
}

ast::Expr TreeBuilder::literal(const antlr4::Token& token) {
  const Span span = spanOf(token);
  switch (token.getType()) {
    case Sql::NUMBER: return {.op = Op::Number, .span = span, .text = token.getText()};
    case Sql::STRING: return {.op = Op::String, .span = span, .text = unquoted(token)};
    case Sql::PARAMETER: return {.op = Op::Parameter, .span = span, .text = token.getText().substr(1)};
    case Sql::NULL_: return {.op = Op::Null, .span = span};
    default: return {.op = Op::Boolean, .span = span, .text = asciiLower(token.getText())};
  }
}

ast::Expr TreeBuilder::primary(Sql::PrimaryContext* context) {
  const Span span = spanOf(context);
  if (auto* column = dynamic_cast<Sql::ColumnContext*>(context))
    return {.op = Op::Column, .span = span, .path = path(column->path())};
  if (dynamic_cast<Sql::LiteralContext*>(context) != nullptr) return literal(*context->getStart());
  if (auto* function = dynamic_cast<Sql::CallContext*>(context)) return call(function);
  if (auto* parenthesized = dynamic_cast<Sql::ParenthesizedContext*>(context)) {
    std::vector<ast::Expr> fields = expressions(parenthesized->expression());
    return fields.size() == 1 ? std::move(fields[0]) : node(Op::Call, "row", std::move(fields), span);
  }
  if (auto* length = dynamic_cast<Sql::IntervalContext*>(context)) return interval(length);
  if (auto* choice = dynamic_cast<Sql::ConditionalContext*>(context)) return conditional(choice);
  if (auto* typed = dynamic_cast<Sql::TypedLiteralContext*>(context)) {
    return castNode("literal", literal(*typed->getStop()), namedType(typed->name(), typed->PRECISION() != nullptr),
                    span);
  }
  if (auto* cast = dynamic_cast<Sql::CastContext*>(context)) {
    return castNode(cast->CAST() != nullptr ? "cast" : "try_cast", expression(cast->expression()),
                    typeName(cast->type()), span);
  }
  if (auto* subquery = dynamic_cast<Sql::SubqueryContext*>(context)) {
    return {.op = Op::Subquery,
            .span = span,
            .text = subquery->EXISTS() != nullptr ? "exists" : "scalar",
            .query = query(subquery->query())};
  }
  if (auto* measure = dynamic_cast<Sql::WindowMeasureContext*>(context)) {
    return {.op = Op::WindowMeasure,
            .span = span,
            .path = {name(measure->name())},
            .clauses = std::make_shared<const ast::CallClauses>(ast::CallClauses{.over = over(measure->over())})};
  }
  return specialForm(context);
}

ast::Expr TreeBuilder::specialForm(Sql::PrimaryContext* context) {
  const Span span = spanOf(context);
  if (auto* array = dynamic_cast<Sql::ArrayContext*>(context))
    return node(Op::Operator, "array", expressions(array->expression()), span);
  if (auto* substring = dynamic_cast<Sql::SubstringContext*>(context))
    return node(Op::Call, "substring", expressions(substring->expression()), span);
  if (auto* position = dynamic_cast<Sql::PositionContext*>(context)) {
    return node(Op::Call, "strpos",
                listOf(concatenated(position->concatenated(1)), concatenated(position->concatenated(0))), span);
  }
  if (auto* extract = dynamic_cast<Sql::ExtractContext*>(context)) {
    ast::Expr field{.op = Op::String, .span = spanOf(extract->name()), .text = extract->name()->getText()};
    return node(Op::Call, "date_part", listOf(std::move(field), expression(extract->expression())), span);
  }
  auto& trim = dynamic_cast<Sql::TrimContext&>(*context);
  std::vector<ast::Expr> arguments = listOf(expression(trim.text));
  if (trim.characters != nullptr) arguments.push_back(expression(trim.characters));
  const char* oneSided = trim.LEADING() != nullptr ? "ltrim" : "rtrim";
  return node(Op::Call, trim.LEADING() != nullptr || trim.TRAILING() != nullptr ? oneSided : "trim",
              std::move(arguments), span);
}

ast::Expr TreeBuilder::interval(Sql::IntervalContext* context) {
  const auto amountOf = [&](Sql::IntervalAmountContext* amount) -> ast::Expr {
    if (amount == nullptr) return literal(*context->getStop());
    if (amount->path() != nullptr) return {.op = Op::Column, .span = spanOf(amount), .path = path(amount->path())};
    return amount->expression() != nullptr ? expression(amount->expression()) : literal(*amount->getStart());
  };
  const Span span = spanOf(context);
  ast::Expr result = node(Op::Interval, "", listOf(amountOf(context->intervalAmount())), span);
  for (auto* unit : context->unit()) result.path.push_back(name(unit));
  if (context->sign == nullptr || context->sign->getText() == "+") return result;
  return node(Op::Operator, "-", listOf(std::move(result)), span);
}

ast::Expr TreeBuilder::conditional(Sql::ConditionalContext* context) {
  std::vector<ast::Expr> parts;
  if (context->subject != nullptr) parts.push_back(expression(context->subject));
  for (size_t i = 0; i < context->whens.size(); ++i) {
    parts.push_back(expression(context->whens[i]));
    parts.push_back(expression(context->thens[i]));
  }
  parts.push_back(optionalExpression(context->otherwise).value_or(ast::Expr{.span = spanOf(context)}));
  return node(Op::Operator, "case", std::move(parts), spanOf(context));
}

ast::Expr TreeBuilder::call(Sql::CallContext* context) {
  using Semantics = ast::CallClauses::Semantics;
  ast::CallClauses clauses{.orderBy = orderBy(context->orderBy()), .filter = optionalExpression(context->expression())};
  if (context->RUNNING() != nullptr) clauses.semantics = Semantics::Running;
  if (context->FINAL() != nullptr) clauses.semantics = Semantics::Final;
  if (context->over() != nullptr) clauses.over = over(context->over());
  auto* nullTreatment = context->nullTreatment();
  std::vector<ast::Expr> arguments;
  if (auto* list = context->arguments()) {
    arguments = list->star() != nullptr ? listOf(star(list->star())) : expressions(list->expression());
    clauses.distinct = list->DISTINCT() != nullptr;
    if (list->orderBy() != nullptr) clauses.orderBy = orderBy(list->orderBy());
    if (list->nullTreatment() != nullptr) nullTreatment = list->nullTreatment();
  }
  clauses.ignoreNulls = nullTreatment != nullptr && nullTreatment->IGNORE() != nullptr;
  const ast::Name function = name(context->function);
  ast::Expr result = node(Op::Call, asciiLower(function.text), std::move(arguments), spanOf(context));
  result.path = {function};
  result.clauses = std::make_shared<const ast::CallClauses>(std::move(clauses));
  return result;
}

ast::Expr TreeBuilder::star(Sql::StarContext* context) {
  ast::Expr result{.op = Op::Star, .span = spanOf(context)};
  for (auto* each : context->name()) result.path.push_back(name(each));
  return result;
}

ast::TypeName TreeBuilder::typeName(Sql::TypeContext* context) {
  if (auto* written = context->type()) {
    const ast::TypeName element = typeName(written);
    if (element.length || element.name == "decimal")
      unsupported("cutting or rounding an array's elements", spanOf(written),
                  "write VARCHAR, DOUBLE or TIMESTAMP alone");
    return {.type = element.type.array(), .name = "array"};
  }
  if (context->name() == nullptr) {
    return {.type = equalsIgnoringAsciiCase(context->UNIT(0)->getText(), "year") ? Kind::Months : Kind::Interval,
            .name = "interval"};
  }
  ast::TypeName result = namedType(context->name(), context->PRECISION() != nullptr);
  result.length = sizeInType(context->NUMBER(0));
  result.scale = sizeInType(context->NUMBER(1));
  return result;
}

}  // namespace rowrex

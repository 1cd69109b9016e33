#include "syntax/filter_tree.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "FilterLexer.h"
#include "FilterParser.h"
#include "SqlLexer.h"
#include "SqlParser.h"
#include "core/text.h"
#include "syntax/nodes.h"
#include "syntax/syntax_error.h"

namespace rowrex {
namespace {

using Parser = grammar::FilterParser;
using Op = ast::Expr::Op;

constexpr const char* kNoExpressions = "a filter compares plain columns and literals";

constexpr auto kStrayCharacters = std::to_array<SyntaxAdvice::Hint>({
    {"‘’“”", "use straight quotes: ' or \" for text and ` for names"},
    {"&|!~", "the logical operators are AND, OR and NOT"},
    {"[]{}", "a list goes in parentheses"},
    {"\\", "a backslash escapes nothing; to put a quote in a text, double it"},
    {"*/%", kNoExpressions},
});
constexpr auto kSlips = std::to_array<SyntaxAdvice::Hint>({
    {"= =", "compare with a single `=`"},
    {"( )", "there must be something between the parentheses"},
});
constexpr auto kOftenMissing = std::to_array<const char*>({")", ",", "("});

const char* adviceForPlace(const Tokens& tokens, size_t stuck) {
  const std::string text = tokens[stuck].getText();
  const size_t previous = tokens[stuck - 1].getType();
  if (text == "+" || text == "-" || (text == "(" && previous == Parser::WORD)) return kNoExpressions;
  const bool afterValue =
      previous == Parser::NUMBER || previous == Parser::STRING || tokens[stuck - 1].getText() == ")";
  return afterValue && tokens.grammar().isName(tokens[stuck].getType()) ? "join conditions with AND or OR" : nullptr;
}

const SyntaxAdvice kFilterAdvice{
    .noun = "filter",
    .strayCharacters = kStrayCharacters,
    .slips = kSlips,
    .oftenMissing = kOftenMissing,
    .nameQuote = "`",
    .forTextAsName = "quotes make a text; a name goes in backticks",
    .forMalformedNumber = "put such a name in backticks",
    .forFirstToken = "a filter starts with a column, a value, NOT or `(`",
    .forPlace = adviceForPlace,
};

ast::Expr literalOf(const antlr4::Token& token) {
  const Span span = spanOf(token);
  switch (token.getType()) {
    case Parser::NUMBER: return {.op = Op::Number, .span = span, .text = token.getText()};
    case Parser::STRING: return {.op = Op::String, .span = span, .text = unquoted(token)};
    case Parser::NULL_: return {.op = Op::Null, .span = span};
    default: return {.op = Op::Boolean, .span = span, .text = token.getType() == Parser::TRUE ? "true" : "false"};
  }
}

ast::Expr timeLiteral(const antlr4::Token& type, const antlr4::Token& text) {
  const Span span = spanOf(type).through(spanOf(text));
  const std::string name = asciiLower(type.getText());
  if (name != "date" && name != "timestamp") {
    compileError("syntax_error", "a text cannot follow a name", span,
                 "add a comparison between them, or write DATE or TIMESTAMP before the text");
  }
  return castNode("literal", literalOf(text), {.type = name == "date" ? Kind::Date : Kind::Timestamp, .name = name},
                  span);
}

ast::Expr valueOf(Parser::ValueContext* context) {
  const Span span = spanOf(context);
  const antlr4::Token& first = *context->getStart();
  const antlr4::Token& last = *context->getStop();
  const std::vector<Parser::NameContext*> parts = context->name();
  if (parts.empty()) {
    ast::Expr literal = literalOf(last);
    if (&first != &last && first.getText() == "-") literal.text.insert(0, "-");
    literal.span = span;
    return literal;
  }
  if (last.getType() == Parser::STRING) return timeLiteral(first, last);
  std::vector<std::string> texts;
  for (Parser::NameContext* part : parts) {
    const antlr4::Token& token = *part->getStart();
    texts.push_back(token.getType() == Parser::QUOTED_NAME ? unquoted(token) : token.getText());
  }
  return {.op = Op::Column, .span = span, .path = {{.text = joined(texts, "."), .quoted = true, .span = span}}};
}

ast::Expr testOf(Parser::TestContext* context, ast::Expr subject) {
  const Span span = subject.span.through(spanOf(context));
  std::vector<ast::Expr> operands = listOf(std::move(subject));
  for (auto* value : context->value()) operands.push_back(valueOf(value));
  for (auto* text : context->STRING()) operands.push_back(literalOf(*text->getSymbol()));
  bool negated = context->NOT() != nullptr;
  std::string op = asciiLower(context->children[negated ? 1 : 0]->getText());
  if (context->IS() != nullptr && context->NULL_() != nullptr) {
    op = "is null";
  } else if (context->IS() != nullptr) {
    op = "is distinct from";
    operands.push_back(literalOf(*context->getStop()));
    negated = !negated;
  }
  return negatedIf(negated, node(Op::Operator, op == "!=" ? "<>" : op, std::move(operands), span));
}

ast::Expr expressionOf(Parser::ExpressionContext* context);

ast::Expr negationOf(Parser::NegationContext* context) {
  ast::Expr result = context->value() != nullptr ? valueOf(context->value()) : expressionOf(context->expression());
  if (context->test() != nullptr) result = testOf(context->test(), std::move(result));
  const std::vector<antlr4::tree::TerminalNode*> negations = context->NOT();
  for (auto* each : std::views::reverse(negations)) {
    const Span span = spanOf(*each->getSymbol()).through(spanOf(*context->getStop()));
    result = node(Op::Operator, "not", listOf(std::move(result)), span);
  }
  return result;
}

ast::Expr expressionOf(Parser::ExpressionContext* context) {
  return connected("or", context->conjunction(), spanOf(context), [](Parser::ConjunctionContext* conjunction) {
    return connected("and", conjunction->negation(), spanOf(conjunction), negationOf);
  });
}

}  // namespace

ast::Expr parseFilter(std::string_view text) {
  const Tokens tokens(text, Grammar::of<grammar::FilterLexer, Parser>());
  return expressionOf(parseOrExplain(tokens, kFilterAdvice)->tree()->getRuleContext<Parser::ExpressionContext>(0));
}

bool isPlainName(std::string_view name) {
  const auto isNamePart = [](char c) { return isAsciiLetter(c) || isDigit(c) || c == '_'; };
  if (name.empty() || isDigit(name[0]) || !std::ranges::all_of(name, isNamePart)) return false;
  // SQL has all the keywords that filters have.
  const Grammar& sql = Grammar::of<grammar::SqlLexer, grammar::SqlParser>();
  return sql.tokenTypeOf(asciiUpper(name)) == sql.word;
}

}  // namespace rowrex

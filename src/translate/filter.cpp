#include "translate/filter.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/number.h"
#include "core/scientific.h"
#include "core/text.h"
#include "core/time_text.h"
#include "expr/comparison_operators.h"
#include "expr/like.h"
#include "plan/filter_text.h"
#include "plan/quoting.h"

namespace rowrex::filter {
namespace {

using Op = Filter::Op;
using Written = ast::Expr::Op;

Operand numberOf(const ast::Expr& written) {
  Operand number{.kind = Kind::Double, .real = parseReal(written.text).value_or(0), .span = written.span};
  if (!std::isfinite(number.real)) compileError("invalid_literal", "this number is too large", written.span);
  if (written.text.find_first_of(".eE") != std::string::npos) return number;
  const size_t first = written.text.find_first_of("123456789");
  number.kind = Kind::Bigint;
  number.text = first == std::string::npos ? "0" : concat(number.real < 0 ? "-" : "", written.text.substr(first));
  return number;
}

/// Without a kind, a text is a date unless it has a time of day.
Operand timeOf(const std::string& text, std::optional<Kind> kind, Span span) {
  const auto parsed = parseTime(text);
  if (!parsed || !isInFilterYears(parsed->time)) {
    compileError("invalid_literal", concat("cannot read ", quoteForMessage(text), " as a time"), span,
                 "write it like '2024-03-10' or '2024-03-10 14:05:00', in the years 1 to 9999");
  }
  const bool isDate = kind ? kind == Kind::Date : !parsed->hasTimeOfDay;
  return {.kind = isDate ? Kind::Date : Kind::Timestamp,
          .cell = isDate ? floorTo(parsed->time, kDay) : parsed->time,
          .span = span};
}

void require(const Operand& operand, Kind kind, std::string_view user) {
  if (operand.kind == kind || operand.kind == Kind::Null) return;
  compileError("type_mismatch",
               concat(user, " needs a ", Type(kind).name(), ", but this is of type ", Type(operand.kind).name()),
               operand.span, kind == Kind::Boolean ? "compare it with something, as in `x > 0`" : "");
}

/// As in a query, a text beside a time is a time. What an unknown column is compared with is the backend's to judge.
void unify(std::vector<Operand>& operands, Span span) {
  const bool anyTime = std::ranges::any_of(operands, &Operand::isTime);
  const bool anyZoned = std::ranges::any_of(operands, &Operand::zoned);
  Type common;
  for (Operand& operand : operands) {
    if (anyTime && !operand.isColumn && operand.kind == Kind::Varchar) operand = timeOf(operand.text, {}, operand.span);
    operand.zoned = operand.isColumn ? operand.zoned : anyZoned;
    const Type both = comparedType(common, operand, span);
    if (operand.isColumn || &operand == operands.data()) common = both;
  }
}

void checkLike(const std::vector<Operand>& operands) {
  require(operands[0], Kind::Varchar, "LIKE");
  if (operands.size() < 3) return;
  if (countCodePoints(operands[2].text) != 1)
    compileError("invalid_argument", "ESCAPE takes exactly one character", operands[2].span);
  if (!isValidLikePattern(operands[1].text, operands[2].text))
    compileError("invalid_argument", "the escape character must be followed by %, _ or itself", operands[1].span);
}

class Checker {
 public:
  explicit Checker(const Types& types) : types_(types) {
    for (const auto& [column, name] : types) {
      if (typeNamed(name)) continue;
      inputError("unknown_type", concat("no type `", name, "`, which `types` gives for `", column, "`"),
                 suggestType(name));
    }
  }

  Filter check(const ast::Expr& written) const {
    if (written.op != Written::Operator) {
      Filter value{.op = Op::Value, .span = written.span, .operands = {operandOf(written)}};
      require(value.operands[0], Kind::Boolean, "a filter");
      return value;
    }
    const std::string& op = written.text;
    if (op != "and" && op != "or" && op != "not") return test(written);
    Filter filter{.op = op == "and" ? Op::And : (op == "or" ? Op::Or : Op::Not), .span = written.span};
    for (const ast::Expr& argument : written.arguments) filter.parts.push_back(check(argument));
    // The NOT of `a NOT IN (1)` lies inside its operand.
    if (filter.op != Op::Not || filter.span.begin != filter.parts[0].span.begin) return filter;
    filter.parts[0].negated = !filter.parts[0].negated;
    return std::move(filter.parts[0]);
  }

 private:
  Filter test(const ast::Expr& written) const {
    Filter test{.op = Op::Is, .span = written.span};
    for (const ast::Expr& argument : written.arguments) test.operands.push_back(operandOf(argument));
    const std::string& op = written.text;
    if (op == "is null") {
      test.operands.emplace_back();
    } else if (op == "is distinct from") {
      require(test.operands[0], Kind::Boolean, "this test");
      test.negated = true;
    } else if (op == "like") {
      test.op = Op::Like;
      checkLike(test.operands);
    } else {
      test.op = isComparison(op) ? Op::Compare : (op == "in" ? Op::In : Op::Between);
      test.comparison = isComparison(op) ? op : "";
      unify(test.operands, test.span);
    }
    return test;
  }

  Operand operandOf(const ast::Expr& written) const {
    switch (written.op) {
      case Written::Boolean:
        return {.kind = Kind::Boolean, .cell = written.text == "true" ? 1 : 0, .span = written.span};
      case Written::Number: return numberOf(written);
      case Written::String: return {.kind = Kind::Varchar, .text = written.text, .span = written.span};
      case Written::Cast: return timeOf(written.arguments[0].text, written.type.type.kind(), written.span);
      case Written::Column: return columnOf(written.path[0]);
      default: return {.span = written.span};
    }
  }

  Operand columnOf(const ast::Name& name) const {
    if (name.text.size() > kMaxFilterNameBytes)
      limitError("filter_too_large", concat("this name is longer than ", kMaxFilterNameBytes, " bytes"), name.span);
    Operand column{.isColumn = true, .text = name.text, .span = name.span};
    if (const auto found = types_.find(name.text); found != types_.end()) {
      column.kind = typeNamed(found->second).value_or(Type()).kind();
      column.zoned = equalsIgnoringAsciiCase(found->second, "timestamptz");
    }
    return column;
  }

  const Types& types_;
};

}  // namespace

Filter checkFilter(const ast::Expr& written, const Types& types) { return Checker(types).check(written); }

Type comparedType(Type type, const Operand& operand, Span span) {
  if (const auto both = commonType(type, operand.kind)) return *both;
  compileError(
      "type_mismatch", concat("cannot compare ", type.name(), " and ", Type(operand.kind).name()), span,
      type == Kind::Varchar || operand.kind == Kind::Varchar ? "quotes make a text; a name goes in backticks" : "");
}

std::string numberText(const Operand& number) {
  if (number.kind == Kind::Bigint) return number.text;
  const double size = std::abs(number.real);
  if (size != 0 && (size < 1e-4 || size >= 1e16)) return formatScientific(number.real);
  return concat(std::signbit(number.real) ? "-" : "", formatReal(size), size == std::floor(size) ? ".0" : "");
}

std::string timeText(const Operand& time) {
  return time.kind == Kind::Date ? formatDate(time.cell) : formatTimestamp(time.cell);
}

std::string sqlLiteral(const Operand& literal) {
  switch (literal.kind) {
    case Kind::Null: return "NULL";
    case Kind::Boolean: return literal.cell != 0 ? "TRUE" : "FALSE";
    case Kind::Varchar: return enclosed(literal.text, '\'');
    case Kind::Date: return concat("DATE '", timeText(literal), "'");
    case Kind::Timestamp: return concat("TIMESTAMP '", timeText(literal), "'");
    default: return numberText(literal);
  }
}

void refuseTranslation(std::string message, Span span, std::string suggestion) {
  compileError("untranslatable_filter", std::move(message), span, std::move(suggestion));
}

}  // namespace rowrex::filter

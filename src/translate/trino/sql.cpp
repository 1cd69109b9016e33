#include "translate/trino/sql.h"

#include <cmath>

#include "core/number.h"
#include "core/text.h"
#include "core/time_text.h"
#include "plan/quoting.h"

namespace rowrex::trino {
namespace {

/// Trino's default for `query.max-length`, in characters.
constexpr size_t kLongestQuery = 1'000'000;

/// Follows a text through its quotes and parentheses.
struct Nesting {
  char quote = 0;
  size_t depth = 0;

  void pass(char c) {
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '(' || c == '[') {
      ++depth;
    } else if (c == ')' || c == ']') {
      --depth;
    }
  }
};

Sql::Binding bindingOf(std::string_view form) {
  auto binding = form.starts_with('-') ? Sql::Binding::Operator : Sql::Binding::Tight;
  Nesting nesting;
  for (; !form.empty(); form.remove_prefix(1)) {
    nesting.pass(form[0]);
    if (form[0] != ' ' || nesting.quote != 0 || nesting.depth > 0) continue;
    if (form.starts_with(" AND ") || form.starts_with(" OR ")) return Sql::Binding::Logic;
    binding = Sql::Binding::Operator;
  }
  return binding;
}

std::string realLiteral(double value) {
  if (std::isnan(value)) return "nan()";
  if (std::isinf(value)) return value > 0 ? "infinity()" : "-infinity()";
  const std::string digits = concat(std::signbit(value) ? "-" : "", asciiUpper(formatReal(std::abs(value))));
  return digits.find('E') == std::string::npos ? digits + "E0" : digits;  // without an exponent, it is a decimal
}

std::string valueText(Type type, Value value, Span span) {
  if (value.isNull()) return type == Kind::Null ? "NULL" : concat("CAST(NULL AS ", typeName(type), ")");
  if (value.isFailed()) {
    try {
      value.raise();
    } catch (const Error& error) {
      return concat("CAST(fail(", enclosed(error.what(), '\''), ") AS ", typeName(type), ")");
    }
  }
  if (type.kind() == Kind::Array) {
    std::vector<std::string> elements;
    for (const Value element : value.elements()) elements.push_back(valueText(type.element(), element, span));
    return concat("ARRAY[", listed("", elements), "]");
  }
  std::string text = formatValue(type, value);
  switch (type.kind()) {
    case Kind::Boolean: return asciiUpper(text);
    case Kind::Double: return realLiteral(value.real());
    case Kind::Varchar: return enclosed(text, '\'');
    case Kind::Date: return concat("DATE '", text, "'");
    case Kind::Timestamp: return concat("TIMESTAMP '", text, "'");
    case Kind::Interval:
      if (value.cell % kMillisecond != 0) refuse("an interval that is no whole number of milliseconds", span);
      for (const char* unit : {"DAY", "HOUR", "MINUTE", "SECOND"}) {
        const int64_t length = timeUnitNamed(unit).value_or(TimeUnit{1}).micros;
        if (value.cell % length == 0) return concat("INTERVAL '", value.cell / length, "' ", unit);
      }
      return concat("INTERVAL '", text, "' DAY TO SECOND");
    case Kind::Months: return concat("INTERVAL '", value.cell, "' MONTH");
    default: return text;
  }
}

}  // namespace

std::string Sql::operand() const { return binding == Binding::Tight ? text : concat("(", text, ")"); }

Sql opaque(ExprBuilder& builder, std::string text, Type type) {
  checkLength(text);
  return {std::move(text), builder.column({}, type)};
}

Sql literal(const Expr* constant) {
  Sql result{valueText(constant->type, constant->constant, constant->span), constant};
  if (result.text.starts_with('-')) result.binding = Sql::Binding::Operator;  // `--` would begin a comment
  return result;
}

Sql fill(ExprBuilder& builder, std::string_view form, const Sqls& arguments, Type type) {
  std::string text;
  for (size_t i = 0; i < form.size(); ++i) {
    const char marker = form[i];
    if (marker != '@' && marker != '#') {
      text += marker;
    } else if (const char which = form[++i]; isDigit(which)) {
      const Sql& argument = arguments[which - '1'];
      text += marker == '#' ? argument.operand() : argument.text;
    } else {
      const size_t first = which == '+' ? 1 : 0;
      for (size_t index = first; index < arguments.size(); ++index)
        text += concat(index > first ? ", " : "", arguments[index].text);
    }
  }
  Sql result = opaque(builder, std::move(text), type);
  result.binding = form == "@1" ? arguments[0].binding : bindingOf(form);
  return result;
}

Sql connect(ExprBuilder& builder, std::string_view connective, const Sqls& conditions) {
  if (conditions.size() == 1) return conditions[0];
  std::vector<std::string> parts;
  for (const Sql& condition : conditions)
    parts.push_back(condition.binding == Sql::Binding::Logic ? condition.operand() : condition.text);
  Sql result = opaque(builder, joined(parts, concat(" ", connective, " ")), Kind::Boolean);
  result.binding = Sql::Binding::Logic;
  return result;
}

Exprs shapesOf(const Sqls& values) {
  Exprs shapes;
  for (const Sql& value : values) shapes.push_back(value.shape);
  return shapes;
}

std::string quotedName(std::string_view name) {
  if (name.empty()) refuse("an empty name", {});
  return enclosed(name, '"');
}

std::string typeName(Type type) {
  if (type.kind() == Kind::Array) return concat("ARRAY(", typeName(type.element()), ")");
  if (type == Kind::Null) return "VARCHAR";
  return type == Kind::Timestamp ? "TIMESTAMP(6)" : asciiUpper(type.name());
}

std::string listed(std::string_view before, const std::vector<std::string>& items) {
  return items.empty() ? std::string() : concat(before, joined(items, ", "));
}

std::string listed(std::string_view before, const SortKeys& keys) {
  std::vector<std::string> items;
  for (const auto& [text, order] : keys)
    items.push_back(concat(text, order.descending ? " DESC" : "", order.nullsFirst ? " NULLS FIRST" : " NULLS LAST"));
  return listed(before, items);
}

std::string indented(std::string_view query) {
  constexpr size_t kDeepestIndent = 20;
  std::string text;
  Nesting nesting;
  bool atLineStart = false;
  for (const char c : query) {
    if (atLineStart) text.append(2 * std::min(nesting.depth - (c == ')' ? 1 : 0), kDeepestIndent), ' ');
    nesting.pass(c);
    atLineStart = c == '\n' && nesting.quote == 0;
    text += c;
  }
  return text;
}

void checkLength(std::string_view text) {
  if (text.size() > kLongestQuery && countUtf16Units(text) > kLongestQuery)
    limitError("query_too_long",
               concat("the translation is longer than the ", kLongestQuery, " characters that Trino takes"));
}

void refuse(std::string_view feature, Span span, std::string suggestion) {
  compileError("unsupported", concat(feature, " cannot be translated for Trino"), span, std::move(suggestion));
}

}  // namespace rowrex::trino

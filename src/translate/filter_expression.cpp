// A `pyarrow.compute` expression, as Python source.
#include <algorithm>
#include <cmath>

#include "core/number.h"
#include "core/text.h"
#include "translate/filter_targets.h"
#include "translate/filter_terms.h"

namespace rowrex::filter {
namespace {

using Op = Term::Op;

std::string stringOf(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string source = "'";
  for (const char c : text) {
    if (const auto byte = static_cast<uint8_t>(c); byte < ' ') {
      source += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
      continue;
    }
    if (c == '\\' || c == '\'') source += '\\';
    source += c;
  }
  return source + "'";
}

std::string fieldOf(const Operand& column) { return concat("pc.field(", stringOf(column.text), ")"); }

/// One value, or a list of them. Times are cast from text, so that the source needs no `datetime`.
std::string valuesOf(std::span<const Operand> values, bool asList) {
  std::vector<std::string> sources;
  for (const Operand& value : values) {
    if (value.kind == Kind::Bigint && !parseInteger(value.text))
      refuseTranslation("pyarrow has no integers beyond 64 bits", value.span, "give the column's type in `types`");
    if (value.kind == Kind::Boolean) {
      sources.emplace_back(value.cell != 0 ? "True" : "False");
    } else if (Type(value.kind).isNumber()) {
      sources.push_back(numberText(value));
    } else {
      sources.push_back(stringOf(value.isTime() ? timeText(value) : value.text));
    }
  }
  std::string source = asList ? concat("[", joined(sources, ", "), "]") : sources[0];
  if (!values[0].isTime()) return source;
  if (!values[0].zoned && std::ranges::count(values, Kind::Timestamp, &Operand::kind) == 0)
    return concat("pc.cast(", source, ", 'date32')");
  source = concat("pc.cast(", source, ", 'timestamp[us]')");
  return values[0].zoned ? concat("pc.assume_timezone(", source, ", 'UTC')") : source;
}

/// Left to itself, pyarrow raises on an integer that the other side's floating-point type would round.
std::string fieldBeside(const Operand& column, bool besideDouble) {
  return fieldOf(column) + (besideDouble && column.kind != Kind::Double ? ".cast('double', safe=False)" : "");
}

std::string nullTest(const Operand& column, bool negated) {
  const std::string field = fieldOf(column);
  if (column.kind != Kind::Double) return field + (negated ? ".is_valid()" : ".is_null()");
  // Unlike `nan_is_null`, this also searches the row groups that have no NULLs.
  return negated ? concat("~", field, ".is_nan()") : concat("(", field, ".is_null() | ", field, ".is_nan())");
}

std::string comparison(const Term& term) {
  const Operand& other = term.values[0];
  const std::string op = term.comparison == "=" ? "==" : (term.comparison == "<>" ? "!=" : term.comparison);
  return concat(fieldBeside(term.column, other.kind == Kind::Double), " ", op, " ",
                other.isColumn ? fieldBeside(other, term.column.kind == Kind::Double) : valuesOf(term.values, false));
}

std::string inList(const Term& term) {
  const bool anyDouble = std::ranges::count(term.values, Kind::Double, &Operand::kind) > 0;
  std::vector<Operand> values = term.values;
  const auto isZero = [](const Operand& value) { return value.kind == Kind::Bigint && value.real == 0; };
  for (Operand& value : values) value.kind = anyDouble ? Kind::Double : value.kind;
  std::string source = concat(fieldBeside(term.column, anyDouble), ".isin(", valuesOf(values, true), ")");
  // The column may hold doubles, and then minus zero is not in the list.
  if (term.column.kind == Kind::Null && std::ranges::any_of(term.values, isZero))
    source = concat("(", source, " | (", fieldOf(term.column), " == 0))");
  return term.negated ? concat("(~", source, " & ", nullTest(term.column, true), ")") : source;
}

/// Python's compiler recurses along a chain, so a long one is made a tree.
std::string chain(std::span<const std::string> sources, std::string_view op) {
  constexpr size_t kLongest = 32;
  if (sources.size() <= kLongest) return joined(sources, op);
  const size_t half = sources.size() / 2;
  return concat("(", chain(sources.first(half), op), ")", op, "(", chain(sources.subspan(half), op), ")");
}

std::string sourceOf(const Term& term) {
  switch (term.op) {
    case Op::Always: return "pc.scalar(True)";
    case Op::Never: return "pc.scalar(False)";
    case Op::Compare: return comparison(term);
    case Op::In: return inList(term);
    case Op::IsNull: return nullTest(term.column, term.negated);
    case Op::Like:  // `match_like` misreads some escapes. The cast is for dictionary columns.
      return concat(term.negated ? "~" : "", "pc.match_substring_regex(", fieldOf(term.column), ".cast('string'), ",
                    stringOf(term.values[0].text), ")");
    case Op::And:
    case Op::Or: break;
  }
  std::vector<std::string> sources;
  sources.reserve(term.parts.size());
  for (const Term& part : term.parts) {
    const bool bindsLooser = part.op == Op::Compare || part.op == Op::Or;
    sources.push_back(bindsLooser ? concat("(", sourceOf(part), ")") : sourceOf(part));
  }
  return chain(sources, term.op == Op::And ? " & " : " | ");
}

size_t depthInPyarrow(const Term& term) {
  size_t deepest = 0;
  for (const Term& part : term.parts) deepest = std::max(deepest, depthInPyarrow(part));
  return deepest + term.parts.size();
}

}  // namespace

std::string toPyarrowExpression(const Filter& filter) {
  const Term term = termOf(filter);
  if (depthInPyarrow(term) <= kDeepestForPyarrow) return sourceOf(term);
  limitError("filter_too_large", concat("pyarrow cannot take more than ", kDeepestForPyarrow, " conditions in a chain"),
             filter.span, "put the values of one column into an IN list");
}

}  // namespace rowrex::filter

// PostgreSQL's logic is ours, so a filter keeps its structure. The work is in the literals, which must mean the same
// under every setting and locale of the server.
#include <algorithm>
#include <cmath>

#include "core/number.h"
#include "core/text.h"
#include "plan/quoting.h"
#include "translate/filter_targets.h"

namespace rowrex::filter {
namespace {

using Op = Filter::Op;

/// The protocol counts them in 16 bits.
constexpr size_t kMostPlaceholders = 65'535;
constexpr std::string_view kNaN = "'NaN'::float8";

/// A plain string's backslashes are escapes or not, as `standard_conforming_strings` says. Those of E'…' always are.
std::string stringOf(std::string_view text) {
  if (text.find('\\') == std::string_view::npos) return enclosed(text, '\'');
  std::string doubled;
  for (const char c : text) doubled.append(c == '\\' ? 2 : 1, c);
  return "E" + enclosed(doubled, '\'');
}

/// A bare placeholder takes the type of the column beside it, which might be too narrow for the value.
std::string_view castOf(const Operand& value, bool besideColumn) {
  switch (value.kind) {
    case Kind::Boolean: return besideColumn ? "" : "::boolean";
    case Kind::Bigint:
      if (besideColumn && std::abs(value.real) <= INT16_MAX) return "";
      return parseInteger(value.text) ? "::bigint" : "::numeric";
    case Kind::Double: return "::float8";
    case Kind::Date: return "::date";
    case Kind::Timestamp: return value.zoned ? "::timestamptz" : "::timestamp";
    default: return "";
  }
}

bool comparesOrder(const Filter& test) {
  return test.op == Op::Between || (test.op == Op::Compare && test.comparison != "=" && test.comparison != "<>");
}

class Writer {
 public:
  explicit Writer(bool placeholders) : placeholders_(placeholders) {}

  /// `around` is the operator that this is an operand of. `underNot` tells whether an odd number of NOTs stand over it.
  void write(const Filter& filter, Op around, bool underNot) {
    if (filter.parts.empty()) return writeTest(filter, underNot);
    if (filter.op == Op::Not) {
      result.text += "NOT ";
      return write(filter.parts[0], Op::Not, !underNot);
    }
    const bool enclose = around == Op::Not || (around == Op::And && filter.op == Op::Or);
    if (enclose) result.text += '(';
    for (const Filter& part : filter.parts) {
      if (&part != filter.parts.data()) result.text += filter.op == Op::And ? " AND " : " OR ";
      write(part, filter.op, underNot);
    }
    if (enclose) result.text += ')';
  }

  Psql result;

 private:
  /// NaN is NULL to us, and the greatest number to PostgreSQL. NULLIF always mends that, but hides the column from its
  /// indexes, so the usual tests get a guard in its place, or need none.
  void writeTest(const Filter& test, bool underNot) {
    const Operand& subject = test.operands[0];
    const bool isPlain = !underNot && test.op != Op::Is && subject.isColumn &&
                         std::ranges::count(test.operands, true, &Operand::isColumn) == 1;
    const bool passesNaN = test.negated || test.comparison == "<>" || test.comparison.starts_with('>');
    const bool othersAreUntyped =
        std::ranges::count(std::span(test.operands).subspan(1), Kind::Null, &Operand::kind) > 0;
    std::vector<std::string> operands;
    operands.reserve(test.operands.size());
    for (const Operand& operand : test.operands) {
      std::string text = textOf(operand, test);
      if (operand.isColumn && operand.kind == Kind::Double && !isPlain) text = concat("NULLIF(", text, ", ", kNaN, ")");
      if (operand.kind == Kind::Varchar && comparesOrder(test) && (!operands.empty() || othersAreUntyped)) {
        // One such operand makes a comparison go by code point.
        text += " COLLATE \"C\"";
        if (test.op == Op::Between) text = concat("(", text, ")");
      }
      operands.push_back(std::move(text));
    }
    const std::string text = testOf(test, operands);
    const bool needsGuard = isPlain && subject.kind == Kind::Double && passesNaN;
    result.text += needsGuard ? concat("(", text, " AND ", operands[0], " <> ", kNaN, ")") : text;
  }

  static std::string testOf(const Filter& test, std::span<const std::string> operands) {
    const std::string& subject = operands[0];
    const char* negation = test.negated ? " NOT" : "";
    switch (test.op) {
      case Op::Compare: return concat(subject, " ", test.comparison, " ", operands[1]);
      case Op::Is: return concat(subject, " IS", negation, " ", operands[1]);
      case Op::In: return concat(subject, negation, " IN (", joined(operands.subspan(1), ","), ")");
      case Op::Between: return concat(subject, negation, " BETWEEN ", operands[1], " AND ", operands[2]);
      case Op::Like: {
        const std::string like = concat(subject, negation, " LIKE ", operands[1]);
        if (operands.size() > 2) return concat(like, " ESCAPE ", operands[2]);
        // Unless told otherwise, PostgreSQL takes a backslash in a pattern for an escape.
        return test.operands[1].text.find('\\') != std::string::npos ? like + " ESCAPE ''" : like;
      }
      default: return subject;
    }
  }

  std::string textOf(const Operand& operand, const Filter& test) {
    if (operand.text.find('\0') != std::string::npos)
      refuseTranslation("PostgreSQL has no texts or names with a NUL character", operand.span);
    if (operand.isColumn && operand.text.empty()) refuseTranslation("PostgreSQL has no empty names", operand.span);
    if (operand.isColumn) return enclosed(operand.text, '"');
    if (placeholders_ && !operand.isNull() && test.op != Op::Is) return placeholderFor(operand, test);
    if (operand.kind == Kind::Varchar) return stringOf(operand.text);
    if (operand.isTime() && operand.zoned) return concat("TIMESTAMPTZ '", inUtc(operand), "'");
    // We compare a bigint with a double as doubles, where PostgreSQL would be exact.
    const auto isBigintColumn = [](const Operand& other) { return other.isColumn && other.kind == Kind::Bigint; };
    const bool rounds = operand.kind == Kind::Double && std::abs(operand.real) >= 0x1p53 &&
                        std::ranges::any_of(std::span(test.operands).first(2), isBigintColumn);
    return sqlLiteral(operand) + (rounds ? "::float8" : "");
  }

  std::string placeholderFor(Operand value, const Filter& test) {
    if (result.values.size() == kMostPlaceholders) {
      limitError("filter_too_large", concat("PostgreSQL takes at most ", kMostPlaceholders, " placeholders"),
                 value.span, "translate the filter without them");
    }
    if (value.isTime() && value.zoned) value.kind = Kind::Timestamp;
    const bool besideColumn = test.operands[0].isColumn || (test.op == Op::Compare && test.operands[1].isColumn);
    const std::string_view cast = castOf(value, besideColumn);
    // As text, since clients send a Date in the machine's time zone.
    if (value.isTime()) value = {.kind = Kind::Varchar, .text = value.zoned ? inUtc(value) : timeText(value)};
    result.values.push_back(std::move(value));
    return concat("$", result.values.size(), cast);
  }

  static std::string inUtc(const Operand& time) {
    return timeText({.kind = Kind::Timestamp, .cell = time.cell}) + "+00";
  }

  bool placeholders_;
};

}  // namespace

Psql toPsql(const Filter& filter, bool placeholders) {
  Writer writer(placeholders);
  writer.write(filter, Op::Or, false);
  return std::move(writer.result);
}

}  // namespace rowrex::filter

// The form that both pyarrow translations start from. De Morgan's laws hold in three-valued logic too, so NOT can move
// in until it turns a test round. From there on, NULL and false are the same: neither keeps a row.
#include "translate/filter_terms.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/calendar.h"
#include "core/number.h"
#include "core/text.h"
#include "expr/comparison_operators.h"
#include "expr/like.h"
#include "translate/filter_like.h"

namespace rowrex::filter {
namespace {

using Op = Term::Op;

Term constant(bool value) { return {value ? Op::Always : Op::Never}; }

Term connect(bool isOr, std::vector<Term> operands) {
  Term result{isOr ? Op::Or : Op::And};
  for (Term& operand : operands) {
    if (operand.op == constant(isOr).op) return constant(isOr);
    if (operand.op == result.op) {
      for (Term& part : operand.parts) result.parts.push_back(std::move(part));
    } else if (operand.op != constant(!isOr).op) {
      result.parts.push_back(std::move(operand));
    }
  }
  if (result.parts.size() > 1) return result;
  return result.parts.empty() ? constant(!isOr) : std::move(result.parts[0]);
}

Term nullTest(const Operand& operand, bool negated) {
  if (!operand.isColumn) return constant(operand.isNull() != negated);
  return {.op = Op::IsNull, .column = operand, .negated = negated};
}

Term plain(const Operand& column, std::string_view op, Operand value) {
  if (!value.span.known()) value.span = column.span;
  const Span span{std::min(column.span.begin, value.span.begin), std::max(column.span.end, value.span.end)};
  return {
      .op = Op::Compare, .column = column, .comparison = std::string(op), .values = {std::move(value)}, .span = span};
}

Operand integer(int64_t value) {
  return {.kind = Kind::Bigint, .text = concat(value), .real = static_cast<double>(value)};
}

int orderOf(const Operand& a, const Operand& b) {
  const auto order = [](const auto& x, const auto& y) { return x < y ? -1 : (x == y ? 0 : 1); };
  if (a.kind == Kind::Varchar) return order(a.text, b.text);
  if (!Type(a.kind).isNumber()) return order(a.cell, b.cell);
  if (a.kind != Kind::Bigint || b.kind != Kind::Bigint || a.real != b.real) return order(a.real, b.real);
  const int ofSizes = a.text.size() != b.text.size() ? order(a.text.size(), b.text.size()) : order(a.text, b.text);
  return a.real < 0 ? -ofSizes : ofSizes;
}

/// The least bigint that is, as a double, at least `bound`; or above it.
std::optional<int64_t> firstReaching(double bound, bool above) {
  const auto reaches = [&](int64_t value) {
    return above ? static_cast<double>(value) > bound : static_cast<double>(value) >= bound;
  };
  if (!reaches(INT64_MAX)) return std::nullopt;
  int64_t low = INT64_MIN;
  for (int64_t high = INT64_MAX; low < high;) {
    const int64_t middle = (low & high) + ((low ^ high) >> 1);
    if (reaches(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// pyarrow would convert the column to the literal's type, and raise where that rounds. So the literal gives way:
/// `a > 1.5` is `a >= 2`.
Term onIntegers(const Operand& column, std::string_view op, double bound) {
  const auto side = [&](bool above, bool before) {
    const auto first = firstReaching(bound, above);
    if (!first) return before ? nullTest(column, true) : constant(false);
    return plain(column, before ? "<" : ">=", integer(*first));
  };
  if (op == "=") return connect(false, {side(false, false), side(true, true)});
  if (op == "<>") return connect(true, {side(false, true), side(true, false)});
  return side(op == ">" || op == "<=", op[0] == '<');
}

/// The same number or time in the type that pyarrow compares with this column most readily.
Operand fitted(const Operand& column, Operand value) {
  if (value.isColumn) return value;
  if (value.kind == Kind::Timestamp && value.cell % kDay == 0) value.kind = Kind::Date;
  if (column.kind == Kind::Double) {
    value.kind = Kind::Double;
  } else if (value.kind == Kind::Double && value.real == std::floor(value.real) && std::abs(value.real) < 0x1p53) {
    value.kind = Kind::Bigint;
    value.text = concat(static_cast<int64_t>(value.real));
  }
  return value;
}

bool isBeyondBigint(const Operand& value) { return value.kind == Kind::Bigint && !parseInteger(value.text); }

Term compare(const Operand& left, std::string_view op, const Operand& right) {
  if (left.isNull() || right.isNull()) return constant(false);
  if (!left.isColumn && right.isColumn) return compare(right, flippedComparison(op), left);
  if (!left.isColumn) {
    const int order = orderOf(left, right);
    return constant(op.find(order == 0 ? '=' : (order < 0 ? '<' : '>')) != std::string_view::npos);
  }
  const Operand value = fitted(left, right);
  if (!value.isColumn && left.kind == Kind::Bigint) {
    if (value.kind == Kind::Double) return onIntegers(left, op, value.real);
    if (isBeyondBigint(value)) return onIntegers(left, op, value.real * 2);
  }
  if (op != "<>") return plain(left, op, value);
  std::vector<Term> terms{plain(left, op, value)};
  for (const Operand* side : {&left, &value}) {
    if (side->isColumn && side->kind == Kind::Double) terms.push_back(nullTest(*side, true));  // NaN is unequal to all
  }
  return connect(false, std::move(terms));
}

/// pyarrow converts a list to the column's type, which drops a time of day, and then goes by bits, which tell zero from
/// minus zero.
bool suitsList(const Operand& column, const Operand& value) {
  if (value.isColumn || value.isNull() || isBeyondBigint(value)) return false;
  if (value.kind == Kind::Double) return column.kind != Kind::Bigint && value.real != 0;
  return value.kind != Kind::Timestamp || column.kind == Kind::Timestamp;
}

Term inList(const Filter& test, bool negated) {
  const Operand& subject = test.operands[0];
  std::vector<Term> terms{{.op = Op::In, .column = subject, .negated = negated, .span = test.span}};
  std::set<std::string> seen;
  Type listed;
  for (const Operand& written : std::span(test.operands).subspan(1)) {
    listed = comparedType(listed, written, test.span);
    Operand value = fitted(subject, written);
    const bool mayMeetMinusZero = written.kind == Kind::Double && written.real == 0 && subject.kind != Kind::Bigint;
    if (!subject.isColumn || !suitsList(subject, value) || mayMeetMinusZero) {
      terms.push_back(compare(subject, negated ? "<>" : "=", written));
    } else if (seen.insert(sqlLiteral(value)).second) {
      terms[0].values.push_back(std::move(value));
    }
  }
  if (seen.empty()) terms[0] = constant(negated);
  return connect(!negated, std::move(terms));
}

Term within(const Operand& subject, const Operand& low, std::string_view upTo, const Operand& high, bool negated) {
  return connect(negated, {compare(subject, negated ? "<" : ">=", low),
                           compare(subject, negated ? negatedComparison(upTo) : upTo, high)});
}

/// A pattern that only fixes the start is a range, which tuples can say and row groups can be skipped by.
Term like(const Filter& test, bool negated) {
  const Operand& subject = test.operands[0];
  const std::string_view pattern = test.operands[1].text;
  const std::string_view escape = test.operands.size() > 2 ? test.operands[2].text : std::string_view();
  if (!subject.isColumn) return constant(!subject.isNull() && matchesLike(subject.text, pattern, escape) != negated);
  const LikePattern read = readLikePattern(pattern, escape);
  const auto text = [](std::string content) { return Operand{.kind = Kind::Varchar, .text = std::move(content)}; };
  if (read.rest == LikePattern::Rest::Other)
    return {.op = Op::Like, .column = subject, .values = {text(read.regex)}, .negated = negated, .span = test.span};
  if (read.rest == LikePattern::Rest::Nothing) return compare(subject, negated ? "<>" : "=", text(read.start));
  const auto end = firstTextAfter(read.start);
  return end ? within(subject, text(read.start), "<", text(*end), negated)
             : compare(subject, negated ? "<" : ">=", text(read.start));
}

Term is(const Operand& subject, const Operand& value, bool negated) {
  if (value.isNull()) return nullTest(subject, negated);
  return negated ? connect(true, {compare(subject, "<>", value), nullTest(subject, false)})
                 : compare(subject, "=", value);
}

/// True for the rows for which the filter has the wanted value.
Term termOf(const Filter& filter, bool wanted) {
  const std::vector<Operand>& operands = filter.operands;
  const bool negated = filter.negated == wanted;
  switch (filter.op) {
    case Filter::Op::Not: return termOf(filter.parts[0], !wanted);
    case Filter::Op::Value: return compare(operands[0], "=", {.kind = Kind::Boolean, .cell = wanted ? 1 : 0});
    case Filter::Op::Compare:
      return compare(operands[0], wanted ? filter.comparison : negatedComparison(filter.comparison), operands[1]);
    case Filter::Op::Is: return is(operands[0], operands[1], negated);
    case Filter::Op::In: return inList(filter, negated);
    case Filter::Op::Between: return within(operands[0], operands[1], "<=", operands[2], negated);
    case Filter::Op::Like: return like(filter, negated);
    case Filter::Op::And:
    case Filter::Op::Or: break;
  }
  std::vector<Term> parts;
  parts.reserve(filter.parts.size());
  for (const Filter& part : filter.parts) parts.push_back(termOf(part, wanted));
  return connect((filter.op == Filter::Op::Or) == wanted, std::move(parts));
}

}  // namespace

Term termOf(const Filter& filter) { return termOf(filter, true); }

}  // namespace rowrex::filter

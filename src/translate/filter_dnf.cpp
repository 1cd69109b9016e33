// pyarrow's tuples: an OR of ANDs. Distributing AND over OR multiplies the conjunctions, so each product's size is
// checked before it is made.
#include <algorithm>
#include <cmath>
#include <set>

#include "core/calendar.h"
#include "core/number.h"
#include "core/text.h"
#include "translate/filter_targets.h"
#include "translate/filter_terms.h"

namespace rowrex::filter {
namespace {

using Op = Term::Op;

/// Conjunctions, and tuples in one.
constexpr size_t kLongestChain = kDeepestForPyarrow / 2;
constexpr size_t kMostTuples = 100'000;
constexpr const char* kUseExpression = "use toPyarrowExpression";

using Conjunction = std::vector<uint32_t>;

/// One empty conjunction keeps every row.
struct Sum {
  std::vector<Conjunction> conjunctions{{}};
  uint64_t tuples = 0;
  size_t widest = 0;

  bool isAlways() const { return tuples == 0; }
};

const Operand* firstColumn(const Filter& filter) {
  for (const Filter& part : filter.parts) {
    if (const Operand* column = firstColumn(part)) return column;
  }
  const auto column = std::ranges::find_if(filter.operands, &Operand::isColumn);
  return column != filter.operands.end() ? &*column : nullptr;
}

class Converter {
 public:
  Converter(const Filter& filter, bool superset) : filter_(filter), superset_(superset) { noteTextColumns(filter); }

  Dnf convert() {
    const Term term = termOf(filter_);
    Sum sum = term.op == Op::Never ? never() : sumOf(term);
    if (sum.isAlways()) return {};
    return {std::move(tuples_), std::move(sum.conjunctions)};
  }

 private:
  void noteTextColumns(const Filter& filter) {
    for (const Filter& part : filter.parts) noteTextColumns(part);
    if (std::ranges::count(filter.operands, Kind::Varchar, &Operand::kind) == 0) return;
    for (const Operand& operand : filter.operands) {
      if (operand.isColumn) textColumns_.insert(operand.text);
    }
  }

  Sum sumOf(const Term& term) {
    switch (term.op) {
      case Op::Or: return anyOf(term.parts);
      case Op::And: return allOf(term.parts);
      case Op::IsNull: return nullTest(term.column, term.negated);
      case Op::Like: return refuse("a LIKE pattern that fixes more than the start of a text", term.span);
      case Op::Compare:
      case Op::In: return valueTest(term);
      default: return {};
    }
  }

  Sum anyOf(const std::vector<Term>& terms) {
    Sum sum{.conjunctions = {}};
    for (const Term& term : terms) {
      Sum part = sumOf(term);
      if (part.isAlways() ||
          !fits(sum.conjunctions.size() + part.conjunctions.size(), part.widest, sum.tuples + part.tuples))
        return {};
      for (Conjunction& conjunction : part.conjunctions) sum.conjunctions.push_back(std::move(conjunction));
      sum.tuples += part.tuples;
      sum.widest = std::max(sum.widest, part.widest);
    }
    return sum;
  }

  Sum allOf(const std::vector<Term>& terms) {
    Sum sum;
    for (const Term& term : terms) multiply(sum, sumOf(term));
    return sum;
  }

  void multiply(Sum& sum, const Sum& factor) const {
    const uint64_t tuples = sum.tuples * factor.conjunctions.size() + factor.tuples * sum.conjunctions.size();
    if (factor.isAlways() ||
        !fits(sum.conjunctions.size() * factor.conjunctions.size(), sum.widest + factor.widest, tuples))
      return;
    Sum product{{}, tuples, sum.widest + factor.widest};
    for (Conjunction& left : sum.conjunctions) {
      for (const Conjunction& right : factor.conjunctions) {
        Conjunction& both = product.conjunctions.emplace_back();
        if (&right == &factor.conjunctions.back()) {
          both.swap(left);
        } else {
          both = left;
        }
        both.insert(both.end(), right.begin(), right.end());
      }
    }
    sum = std::move(product);
  }

  bool fits(size_t conjunctions, size_t widest, uint64_t tuples) const {
    if (std::max(conjunctions, widest) <= kLongestChain && tuples <= kMostTuples) return true;
    if (superset_) return false;
    limitError("filter_too_large",
               concat("in disjunctive normal form, the filter has more than ", kLongestChain, " conjunctions, ",
                      kLongestChain, " tuples in one, or ", kMostTuples, " tuples in all"),
               filter_.span, kUseExpression);
  }

  Sum refuse(std::string_view what, Span span, const char* advice = kUseExpression) const {
    if (superset_) return {};
    refuseTranslation(concat("pyarrow's tuples cannot say ", what), span, advice);
  }

  Sum valueTest(const Term& term) {
    for (const Operand& value : term.values) {
      if (value.isColumn) {
        return refuse(concat("column against column, as with `", term.column.text, "` and `", value.text, "`"),
                      term.span);
      }
      if (value.isTime() && value.cell % kMillisecond != 0)
        return refuse("a time finer than the millisecond of a JavaScript Date", value.span);
      if (value.kind == Kind::Bigint && !parseInteger(value.text))
        return refuse("an integer beyond 64 bits", value.span, "give the column's type in `types`");
    }
    if (term.op == Op::Compare)
      return tuple(term.column, term.comparison == "<>" ? "!=" : term.comparison, term.values);
    return term.negated ? tuple(term.column, "not in", withMissing(term.column, term.values))
                        : tuple(term.column, "in", term.values);
  }

  /// A list is the only way to speak of NULL. `in` keeps NULL rows if it holds None, and `not in` unless it does.
  static std::vector<Operand> withMissing(const Operand& column, std::vector<Operand> values) {
    if (column.kind == Kind::Double) values.push_back({.kind = Kind::Double, .real = NAN});
    values.emplace_back();
    return values;
  }

  Sum nullTest(const Operand& column, bool negated) {
    const bool isText =
        column.kind == Kind::Varchar || (column.kind == Kind::Null && textColumns_.contains(column.text));
    if (!isText && negated) return tuple(column, "not in", withMissing(column, {}));
    // No tuple finds NaN, since pyarrow skips row groups by statistics that leave it out.
    if (!isText) return superset_ && column.kind == Kind::Double ? Sum() : tuple(column, "in", {Operand()});
    // A list of None alone has no type, which pyarrow refuses for text.
    const Operand empty{.kind = Kind::Varchar};
    if (negated) return tuple(column, ">=", {empty});
    Sum sum = tuple(column, "in", withMissing(column, {empty}));
    multiply(sum, tuple(column, "not in", {empty}));
    return sum;
  }

  /// pyarrow refuses an empty OR, but nothing is equal to None.
  Sum never() {
    const Operand* column = firstColumn(filter_);
    return column != nullptr ? tuple(*column, "=", {Operand()}) : refuse("FALSE without a column", filter_.span);
  }

  Sum tuple(const Operand& column, const std::string& op, std::vector<Operand> values) {
    tuples_.push_back({column.text, op, std::move(values)});
    return {{Conjunction{static_cast<uint32_t>(tuples_.size() - 1)}}, 1, 1};
  }

  const Filter& filter_;
  bool superset_;
  /// Compared with a text somewhere in the filter.
  std::set<std::string> textColumns_;
  std::vector<Dnf::Tuple> tuples_;
};

}  // namespace

Dnf toPyarrowDnf(const Filter& filter, bool superset) { return Converter(filter, superset).convert(); }

}  // namespace rowrex::filter

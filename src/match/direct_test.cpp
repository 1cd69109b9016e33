#include "match/direct_test.h"

#include <algorithm>

#include "match/match_summary.h"

namespace rowrex {
namespace {

using Source = MatchValue::Source;

constexpr size_t kMostParts = 100;

template <class Test>
constexpr Body kOnIntegers = strictBody<compareNumbers<Test, int64_t>>();

}  // namespace

/// Its functions give nothing, or false, at a part that is not direct.
class DirectTest::Compiler {
 public:
  /// For a condition, or for the input of an aggregate in one.
  Compiler(const MatchClause& clause, const MatchValue* aggregate, const Relation& input, MatchSummary& summary,
           DirectTest& test)
      : clause_(clause), aggregate_(aggregate), input_(input), summary_(summary), test_(test) {}

  /// Appends the steps of some expressions, each by `add`. The test says Unknown unless all are direct.
  template <class Add>
  bool compile(const Exprs& exprs, Add add) {
    size_t parts = 0;
    for (const Expr* expr : exprs) parts += expr->size;
    test_.steps_.clear();
    test_.steps_.reserve(2 * std::min(parts, kMostParts) + 2);  // steps point to later ones
    const bool isDirect = parts <= kMostParts && std::ranges::all_of(exprs, add);
    if (!isDirect) test_.steps_.assign(1, {});
    test_.steps_.push_back({.op = kEnd});
    test_.locateColumns();
    return isDirect;
  }

  /// A leaf, or the step that computes it.
  struct Part {
    Operand operand;
    Step* step = nullptr;
  };

  std::optional<Part> partOf(const Expr& expr) {
    if (expr.isConstant()) return expr.constant.isValid() ? std::optional(Part{{expr.constant.cell}}) : std::nullopt;
    if (const MatchValue* value = valueOf(expr)) return value->source == Source::Cell ? cell(*value) : total(*value);
    Body body = expr.body;
    if (comparesCodes(expr)) body = expr.name == "=" ? kOnIntegers<std::equal_to<>> : kOnIntegers<std::not_equal_to<>>;
    if (Operators::indexOf(body) == Operators::kCount) return std::nullopt;
    const size_t firstStep = test_.steps_.size();
    const auto left = partOf(*expr.arguments[0]);
    if (expr.arguments.size() == 2 && expr.arguments[1]->op == Expr::Op::Call) {
      for (Step& step : std::span(test_.steps_).subspan(firstStep)) step.ifNull = Verdict::Unknown;
    }
    const auto right = left && expr.arguments.size() == 2 ? partOf(*expr.arguments[1]) : Part();
    return left && right ? std::optional(apply(body, *left, *right)) : std::nullopt;
  }

 private:
  Part apply(const Body& body, const Part& left, const Part& right) {
    Step& step = test_.steps_.emplace_back(Step{Operators::indexOf(body), nullptr, left.operand, right.operand});
    if (left.step != nullptr) left.step->target = &step.left.cell;
    if (right.step != nullptr) right.step->target = &step.right.cell;
    return {.step = &step};
  }

  const MatchValue* valueOf(const Expr& expr) const {
    const auto& values = aggregate_ != nullptr ? aggregate_->aggregateReads : clause_.conditionValues;
    return expr.op == Expr::Op::Column ? &*std::ranges::find(values, expr.column, &MatchValue::id) : nullptr;
  }

  /// Two texts of one column are equal if their codes are.
  bool comparesCodes(const Expr& call) const {
    if ((!call.isCall("=") && !call.isCall("<>")) || call.arguments[0]->type != Kind::Varchar) return false;
    const MatchValue* left = valueOf(*call.arguments[0]);
    const MatchValue* right = valueOf(*call.arguments[1]);
    return left != nullptr && right != nullptr && left->source == Source::Cell && right->source == Source::Cell &&
           left->column == right->column;
  }

  std::optional<Part> cell(const MatchValue& value) {
    const Navigation navigation = value.navigation;
    // In a stream, a later row may have yet to arrive. And a far offset could lead from kNoRow to a row.
    if (navigation.logicalOffset != 0 || navigation.physicalOffset > 0 || navigation.physicalOffset < INT16_MIN)
      return std::nullopt;
    const RowId* anchor = navigation.fromFirst ? &summary_.start : &summary_.tested;
    if (navigation.set != kAllVariables) {
      const std::vector<uint8_t>& members = clause_.sets[navigation.set];
      if (std::ranges::count(members, 1) != 1) return std::nullopt;
      MatchSummary::OfVariable& variable = summary_.variables[std::ranges::find(members, 1) - members.begin()];
      variable.isRead = true;
      anchor = navigation.fromFirst ? &variable.first : &variable.last;
    }
    return Part{{.anchor = anchor, .offset = navigation.physicalOffset, .column = input_.column(value.column).get()}};
  }

  /// It is NULL while the anchor is kNoRow.
  static Part kept(const Cell& cell, const RowId& anchor) { return {{.anchor = &anchor, .mask = 0, .wide = &cell}}; }

  std::optional<Part> total(const MatchValue& value) {
    const AggregateCall& call = value.aggregate;
    const bool counts = value.source == Source::RowCount || call.name == "count";
    const bool averages = call.name == "avg" && call.type == Kind::Double;
    if (aggregate_ != nullptr || call.distinct || call.inputs.size() != call.argumentCount ||
        (!counts && !averages && call.name != "sum"))
      return std::nullopt;

    MatchSummary::Total& total = summary_.totals.emplace_back();
    Cell& sum = total.figures.sum;
    const Cell& count = total.figures.count;
    const RowId& last = total.figures.last;
    Compiler adding(clause_, &value, input_, summary_, total.add);
    const auto add = [&](const Expr* input) {
      const auto term = adding.partOf(*input);
      // A count takes the bits of any value, which only has to be there.
      const Body body = call.type == Kind::Double ? strictBody<addReals>() : strictBody<addIntegers>();
      if (term)
        adding.apply(counts ? kOnIntegers<std::less<>> : body, kept(sum, summary_.tested), *term).step->target = &sum;
      return term.has_value();
    };
    if (!adding.compile(call.inputs, add)) return std::nullopt;
    for (size_t index = 0; index < summary_.variables.size(); ++index) {
      if (clause_.sets[value.navigation.set][index] == 0) continue;
      summary_.variables[index].isRead = true;
      summary_.variables[index].totals.push_back(&total);
    }
    if (counts) return kept(count, summary_.tested);
    if (!averages) return kept(sum, last);
    return apply(strictBody<divideReals>(), kept(sum, last), apply(strictBody<widened>(), kept(count, last), {}));
  }

  const MatchClause& clause_;
  const MatchValue* aggregate_;
  const Relation& input_;
  MatchSummary& summary_;
  DirectTest& test_;
};

DirectTest::DirectTest(const Exprs& conjuncts, const MatchClause& clause, const Relation& input,
                       MatchSummary& summary) {
  Compiler compiler(clause, nullptr, input, summary, *this);
  compiler.compile(conjuncts, [&](const Expr* conjunct) {
    const auto part = compiler.partOf(*conjunct);
    return part && part->step != nullptr;
  });
}

void DirectTest::locateColumns() {
  for (Step& step : steps_) {
    for (Operand* operand : {&step.left, &step.right}) {
      const Column* column = operand->column;
      if (column == nullptr) continue;
      operand->wide = column->isNarrow() ? nullptr : column->wide.data();
      operand->narrow = column->narrow.data();
      operand->states = column->mayHaveNulls() ? column->states.data() : nullptr;
    }
  }
}

}  // namespace rowrex

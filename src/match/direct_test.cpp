#include "match/direct_test.h"

#include <algorithm>
#include <optional>

namespace rowrex {

class DirectTest::Compiler {
 public:
  Compiler(const MatchClause& clause, const Relation& input, KeyRows& keyRows, std::vector<Step>& steps)
      : clause_(clause), input_(input), keyRows_(keyRows), steps_(steps) {}

  /// Appends the steps of a call, if all of it is direct.
  bool add(const Expr& call) {
    if (call.op != Expr::Op::Call) return false;
    Step step{.op = Operators::indexOf(call.body)};
    if (comparesCodes(call)) {
      step.op = Operators::indexOf(call.name == "=" ? strictBody<compareNumbers<std::equal_to<>, int64_t>>()
                                                    : strictBody<compareNumbers<std::not_equal_to<>, int64_t>>());
    }
    if (step.op == Operators::kCount) return false;
    std::array<std::optional<size_t>, 2> sources;
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      const Expr& argument = *call.arguments[i];
      if (argument.op != Expr::Op::Call ? !bind(argument, i == 0 ? step.left : step.right) : !add(argument))
        return false;
      if (argument.op == Expr::Op::Call) sources[i] = steps_.size() - 1;
    }
    Step& added = steps_.emplace_back(step);
    if (sources[0]) steps_[*sources[0]].target = &added.left.cell;
    if (sources[1]) steps_[*sources[1]].target = &added.right.cell;
    return true;
  }

 private:
  const MatchValue* cellReadBy(const Expr& expr) const {
    if (expr.op != Expr::Op::Column) return nullptr;
    const MatchValue& value = *std::ranges::find(clause_.conditionValues, expr.column, &MatchValue::id);
    return value.source == MatchValue::Source::Cell ? &value : nullptr;
  }

  /// Two texts of one column are equal if their codes are.
  bool comparesCodes(const Expr& call) const {
    if ((!call.isCall("=") && !call.isCall("<>")) || call.arguments[0]->type != Kind::Varchar) return false;
    const MatchValue* left = cellReadBy(*call.arguments[0]);
    const MatchValue* right = cellReadBy(*call.arguments[1]);
    return left != nullptr && right != nullptr && left->column == right->column;
  }

  const RowId* anchorOf(Navigation navigation) {
    if (navigation.logicalOffset != 0) return nullptr;
    if (navigation.set == kAllVariables) return navigation.fromFirst ? &keyRows_.start : &keyRows_.tested;
    const std::vector<uint8_t>& members = clause_.sets[navigation.set];
    if (std::ranges::count(members, 1) != 1) return nullptr;
    KeyRows::OfVariable& variable = keyRows_.variables[std::ranges::find(members, 1) - members.begin()];
    variable.isRead = true;
    return navigation.fromFirst ? &variable.first : &variable.last;
  }

  bool bind(const Expr& leaf, Operand& operand) {
    operand.cell = leaf.constant.cell;
    if (leaf.isConstant()) return leaf.constant.isValid();
    const MatchValue* value = cellReadBy(leaf);
    // In a stream, a later row may have yet to arrive. And a far offset could lead from kNoRow to a row.
    if (value == nullptr || value->lookAhead() > 0 || value->lookAhead() < INT16_MIN) return false;
    operand.anchor = anchorOf(value->navigation);
    operand.offset = value->lookAhead();
    operand.column = input_.column(value->column).get();
    return operand.anchor != nullptr;
  }

  const MatchClause& clause_;
  const Relation& input_;
  KeyRows& keyRows_;
  std::vector<Step>& steps_;
};

DirectTest::DirectTest(const Exprs& conjuncts, const MatchClause& clause, const Relation& input, KeyRows& keyRows) {
  constexpr size_t kMostParts = 100;
  size_t parts = 0;
  for (const Expr* conjunct : conjuncts) parts += conjunct->size;
  steps_.reserve(std::min(parts, kMostParts) + 2);  // steps point to later ones
  Compiler compiler(clause, input, keyRows, steps_);
  if (parts > kMostParts || !std::ranges::all_of(conjuncts, [&](const Expr* each) { return compiler.add(*each); }))
    steps_.assign(1, {});
  steps_.push_back({.op = kEnd});
  locateColumns();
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

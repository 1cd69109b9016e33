#include "match/quick_tests.h"

#include <algorithm>

#include "expr/comparison_operators.h"
#include "expr/functions/arithmetic.h"

namespace rowrex {
namespace {

using Source = MatchValue::Source;

/// Of all conditions together, times the variables that may have to keep them up.
constexpr size_t kMostParts = 20'000;

template <auto... kOps>
bool isAnyOf(const Expr& call) {
  return ((call.body.shortcut == strictBody<kOps>().shortcut) || ...);
}

}  // namespace

/// At a part that it does not cover, it notes that and goes on with zero.
class QuickTests::Compiler {
 public:
  Compiler(const MatchClause& clause, const Relation& input, QuickTests& tests)
      : clause_(clause), input_(input), tests_(tests), zero_(newRegister(0)), updates_(clause.variables.size()) {}

  void compile() {
    size_t parts = 0;
    for (const Condition& condition : clause_.conditions) {
      for (const Expr* conjunct : condition.ofMatch) parts += conjunct->size;
    }
    tests_.coverAll_ = parts * updates_.size() <= kMostParts;
    std::vector<Steps> checks(updates_.size());
    for (size_t variable = 0; variable < checks.size() && tests_.coverAll_; ++variable) {
      for (const Expr* conjunct : clause_.conditions[variable].ofMatch) compare(*conjunct, checks[variable]);
    }
    for (size_t variable = 0; variable < checks.size() && tests_.coverAll_; ++variable) {
      Program& program = tests_.programs_.emplace_back(ofFirstRow_, ofFirstRow_.size());
      for (const Steps* steps : {&updates_[variable], &checks[variable]}) {
        for (const Step& step : *steps) append(program, step);
      }
      if (!program.steps.empty()) program.steps.back().isLast = true;
    }
  }

 private:
  using Operation = Step::Operation;
  using Steps = std::vector<Step>;
  using Values = std::span<const MatchValue>;

  /// A register, or a cell of the tested row.
  struct Part {
    const double* value = nullptr;
    const MatchValue* cell = nullptr;
  };

  /// A test of the result just before it becomes part of that step.
  void append(Program& program, const Step& step) const {
    Step* previous = program.steps.size() > program.ofFirstRow ? &program.steps.back() : nullptr;
    if (previous == nullptr || !step.isTest || step.x != previous->target) return program.steps.push_back(step);
    previous->isTest = true;
    previous->least = std::max(previous->least, step.least);
    previous->most = std::min(previous->most, step.most);
  }

  double* newRegister(double value) { return new (tests_.registers_.allocate(sizeof value)) double(value); }

  Part notCovered() {
    tests_.coverAll_ = false;
    return {zero_};
  }

  Part emit(Steps& steps, Operation operation, Part x, Part y, bool isInteger = false) {
    if (y.cell != nullptr) y = emit(steps, Operation::Subtract, y, {zero_});
    Step step{.operation = operation, .isInteger = isInteger, .x = x.value, .y = y.value, .target = newRegister(0)};
    if (isInteger) step.least = -(step.most = kLargestInteger);
    if (x.cell != nullptr) {
      step.column = input_.column(x.cell->column).get();
      step.offset = x.cell->navigation.physicalOffset;
    }
    steps.push_back(step);
    return {step.target};
  }

  void compare(const Expr& call, Steps& steps) {
    if (call.op != Expr::Op::Call || !isComparison(call.name) ||
        (call.arguments[0]->type.isIndirect() && !comparesCodes(call))) {
      notCovered();
      return;
    }
    Part left = partOf(*call.arguments[0], steps, clause_.conditionValues, false);
    Part right = partOf(*call.arguments[1], steps, clause_.conditionValues, false);
    const bool flips = call.arguments[0]->isConstant() || (right.cell != nullptr && left.cell == nullptr);
    if (flips) std::swap(left, right);
    const std::string_view op = flips ? flippedComparison(call.name) : call.name;
    double bound = 0;
    if (call.arguments[flips ? 0 : 1]->isConstant() && op != "<>") {
      bound = *right.value;
    } else {
      left = emit(steps, Operation::Subtract, left, right);  // rounding keeps its sign
    }
    if (op == "<>") left = emit(steps, Operation::Abs, left, {zero_});
    emit(steps, Operation::Subtract, left, {zero_});
    Step& test = steps.back();
    test.isTest = true;
    if (op != "<" && op != "<=") test.least = op.back() == '>' ? std::nextafter(bound, INFINITY) : bound;
    if (op.back() != '>' && op != ">=") test.most = op == "<" ? std::nextafter(bound, -INFINITY) : bound;
  }

  /// Two texts of one column are equal if their codes are.
  bool comparesCodes(const Expr& call) const {
    if ((call.name != "=" && call.name != "<>") || call.arguments[0]->type != Kind::Varchar) return false;
    const MatchValue* left = valueOf(*call.arguments[0], clause_.conditionValues);
    const MatchValue* right = valueOf(*call.arguments[1], clause_.conditionValues);
    return left != nullptr && right != nullptr && left->source == Source::Cell && right->source == Source::Cell &&
           left->column == right->column;
  }

  static const MatchValue* valueOf(const Expr& expr, Values values) {
    return expr.op == Expr::Op::Column ? &*std::ranges::find(values, expr.column, &MatchValue::id) : nullptr;
  }

  /// The way to the one row of the match that all reads start from, if there is such a row.
  static std::optional<Navigation> anchorOf(const Expr& expr, Values values) {
    std::optional<Navigation> anchor;
    for (const ColumnId id : columnsOf(expr)) {
      const MatchValue& value = *std::ranges::find(values, id, &MatchValue::id);
      Navigation navigation = value.navigation;
      navigation.physicalOffset = 0;
      if (value.source != Source::Cell || anchor.value_or(navigation) != navigation) return std::nullopt;
      anchor = navigation;
    }
    return anchor;
  }

  /// `isAtAnchor` says that the row which its cells are read from is the one being taken.
  Part partOf(const Expr& expr, Steps& steps, Values values, bool isAtAnchor) {
    if (expr.isConstant()) return constant(expr);
    if (const auto anchor = isAtAnchor ? std::nullopt : anchorOf(expr, values); anchor && !anchor->startsAtCurrentRow())
      return keptPart(expr, [&] { return valueAt(*anchor, expr); });
    if (const MatchValue* value = valueOf(expr, values)) {
      if (value->source != Source::Cell)
        return isAtAnchor ? notCovered() : keptPart(expr, [&] { return total(*value); });
      return value->lookAhead() <= 0 ? Part{.cell = value} : notCovered();  // in a stream, it may have yet to arrive
    }
    const auto argument = [&](size_t index) { return partOf(*expr.arguments[index], steps, values, isAtAnchor); };
    if (isAnyOf<widened>(expr)) return argument(0);
    if (isAnyOf<absInteger, absReal>(expr)) return emit(steps, Operation::Abs, argument(0), {zero_});
    Operation operation = Operation::Subtract;
    if (isAnyOf<addIntegers, addReals, later>(expr)) {
      operation = Operation::Add;
    } else if (isAnyOf<multiplyIntegers, multiplyReals>(expr)) {
      operation = Operation::Multiply;
    } else if (isAnyOf<divideReals>(expr)) {
      operation = Operation::Divide;
    } else if (!isAnyOf<subtractIntegers, subtractReals, earlier>(expr)) {
      return notCovered();
    }
    const Part left = argument(0);
    return emit(steps, operation, left, argument(1), expr.type != Kind::Double);
  }

  Part constant(const Expr& expr) {
    const bool isReal = expr.type == Kind::Double;
    const double value = isReal ? expr.constant.real() : widened(expr.constant.cell);
    const bool isExact = isReal ? std::isfinite(value) : std::abs(value) <= kLargestInteger;
    return expr.constant.isValid() && !expr.type.isIndirect() && isExact ? Part{newRegister(value)} : notCovered();
  }

  /// Conditions share what they keep.
  template <class Make>
  Part keptPart(const Expr& expr, Make make) {
    for (const auto& [known, part] : shared_) {
      if (sameExpr(*known, expr)) return part;
    }
    const Part part = make();
    return shared_.emplace_back(&expr, part).second;
  }

  /// Makes the last step's target a register that lasts, and that the step reads if it is a fold.
  Part keep(Steps& steps, double initial, bool isFold) {
    Step& step = steps.back();
    step.isKept = true;
    if (isFold) step.y = step.target;
    tests_.kept_.push_back({step.target, initial});
    return {step.target};
  }

  void addToSet(SetId set, const Steps& steps) {
    for (size_t variable = 0; variable < updates_.size(); ++variable) {
      if (clause_.sets[set][variable] == 0) continue;
      for (const Step& step : steps) updates_[variable].push_back(step);
    }
  }

  Part valueAt(Navigation anchor, const Expr& expr) {
    if (anchor.logicalOffset != 0) return notCovered();
    const bool isFirstOfAll = anchor.fromFirst && anchor.set == kAllVariables;
    const bool isFold = anchor.fromFirst && !isFirstOfAll;
    Steps own;
    Steps& steps = isFirstOfAll ? ofFirstRow_ : own;
    emit(steps, isFold ? Operation::First : Operation::Subtract, partOf(expr, steps, clause_.conditionValues, true),
         {zero_});
    const Part part = keep(steps, std::bit_cast<double>(kNoRowYet), isFold);
    addToSet(anchor.set, own);
    return part;
  }

  Part total(const MatchValue& value) {
    const AggregateCall& call = value.aggregate;
    const std::string_view name = value.source == Source::RowCount ? "count" : call.name;
    // For a user's aggregate, which may have any of these names, the order of the rows matters.
    const bool isPlain =
        call.rowOrder != RowOrder::Matters && !call.distinct && call.inputs.size() == call.argumentCount;
    if (!isPlain || call.type.isIndirect()) return notCovered();
    Steps steps;
    const Part term = call.inputs.empty() ? Part{zero_} : partOf(*call.inputs[0], steps, value.aggregateReads, true);
    const auto fold = [&](Operation operation) {
      emit(steps, operation, term, {zero_}, call.type != Kind::Double);
      return keep(steps, operation == Operation::Count ? 0 : NAN, true);
    };
    Part result;
    if (name == "count" || name == "sum") {
      result = fold(name == "sum" ? Operation::Sum : Operation::Count);
    } else if (name == "min" || name == "max") {
      result = fold(name == "min" ? Operation::Least : Operation::Greatest);
    } else if (name == "avg" && call.type == Kind::Double) {
      const Part sum = fold(Operation::Sum);
      emit(steps, Operation::Divide, sum, fold(Operation::Count));
      result = keep(steps, NAN, false);
    } else {
      return notCovered();
    }
    addToSet(value.navigation.set, steps);
    return result;
  }

  const MatchClause& clause_;
  const Relation& input_;
  QuickTests& tests_;
  const double* zero_;
  Steps ofFirstRow_;
  /// For each variable, the steps that keep up the registers.
  std::vector<Steps> updates_;
  std::vector<std::pair<const Expr*, Part>> shared_;
};

QuickTests::QuickTests(const MatchClause& clause, const Relation& input) {
  Compiler(clause, input, *this).compile();
  locateColumns();
}

const QuickTests::Step* QuickTests::stepsOf(VariableId variable, bool isFirstRow) const {
  const Program& program = programs_[variable];
  const uint32_t first = isFirstRow ? 0 : program.ofFirstRow;
  return first < program.steps.size() ? &program.steps[first] : nullptr;
}

uint32_t QuickTests::longestProgram() const {
  size_t longest = 0;
  for (const Program& program : programs_) longest = std::max(longest, program.steps.size());
  return longest;
}

uint32_t QuickTests::countChanges(const Step* step) {
  uint32_t changes = 0;
  for (; step != nullptr; step = step->isLast ? nullptr : step + 1) changes += step->isKept ? 1 : 0;
  return changes;
}

void QuickTests::locateColumns() {
  for (Program& program : programs_) {
    for (Step& step : program.steps) {
      const Column* column = step.column;
      if (column == nullptr) continue;
      step.checksRow = step.offset != 0 || column->mayHaveNulls();
      step.reading = column->type == Kind::Double ? Step::Reading::Real : Step::Reading::Wide;
      if (column->isNarrow()) step.reading = Step::Reading::Narrow;
      step.x = column->isNarrow() ? static_cast<const void*>(column->narrow.data()) : column->wide.data();
      const bool isPlain =
          step.isLast && step.isTest && !step.isKept && !step.checksRow && step.operation == Step::Operation::Subtract;
      step.plainReading = isPlain ? step.reading : Step::Reading::Register;
    }
  }
}

}  // namespace rowrex

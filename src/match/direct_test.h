#pragma once

// Most conditions on the match compare the tested row with a variable's first or last row, or with a running sum, count
// or mean, as `price < S.price * 0.9` does. Such a condition becomes a few steps that read the columns directly. The
// operators are compiled into the loop over the steps, since in WebAssembly a call costs several times what they do.

#include <functional>

#include "expr/functions/arithmetic.h"
#include "match/clause.h"

namespace rowrex {

template <auto... kOps>
class OperatorList {
 public:
  static constexpr uint8_t kCount = sizeof...(kOps);

  /// kCount if it is not among them.
  static uint8_t indexOf(const Body& body) {
    constexpr std::array kShortcuts{strictBody<kOps>().shortcut...};
    return std::ranges::find(kShortcuts, body.shortcut) - kShortcuts.begin();
  }

  /// Returns false if it fails.
  [[gnu::always_inline]] static bool apply(uint8_t index, Cell left, Cell right, Cell& result) {
    uint8_t next = 0;
    bool failed = true;
    std::ignore = ((index == next++ && (failed = fails<kOps>(left, right, result), true)) || ...);
    return !failed;
  }

 private:
  template <auto kOp>
  [[gnu::always_inline]] static bool fails(Cell left, Cell right, Cell& result) {
    const auto keep = [&](auto outcome) {
      result = detail::toCell(outcome);
      return detail::hasFailed(outcome);
    };
    if constexpr (detail::Traits<decltype(kOp)>::kArity == 1) {
      return keep(detail::Lift<kOp>::apply(left));
    } else {
      return keep(detail::Lift<kOp>::apply(left, right));
    }
  }
};

class MatchSummary;

class DirectTest {
 public:
  enum class Verdict : uint8_t { NotTrue, True, Unknown };

  /// One whose conjuncts are not all of that kind always says Unknown.
  DirectTest(const Exprs& conjuncts, const MatchClause& clause, const Relation& input, MatchSummary& summary);
  DirectTest() = default;
  DirectTest(DirectTest&&) = default;

  /// Needed again whenever the columns may have moved.
  void locateColumns();

  /// Unknown too if an operator fails.
  [[gnu::always_inline]] Verdict run(const RowRange& visible) {
    for (Step* step = steps_.data(); step->op != kEnd; ++step) {
      Cell left = 0;
      Cell right = 0;
      Cell result = 0;
      if (!step->left.read(visible, left) || !step->right.read(visible, right)) return step->ifNull;
      if (!Operators::apply(step->op, left, right, result)) return Verdict::Unknown;
      if (step->target != nullptr) {
        *step->target = result;
      } else if (result == 0) {
        return Verdict::NotTrue;
      }
    }
    return Verdict::True;
  }

 private:
  template <class... Tests>
  using WithComparisons =
      OperatorList<compareNumbers<Tests, int64_t>..., compareNumbers<Tests, double>..., addIntegers, subtractIntegers,
                   absInteger, later, earlier, widened, addReals, subtractReals, multiplyReals, divideReals, absReal>;
  using Operators = WithComparisons<std::equal_to<>, std::not_equal_to<>, std::less<>, std::less_equal<>,
                                    std::greater<>, std::greater_equal<>>;
  static constexpr uint8_t kEnd = UINT8_MAX;

  struct Operand {
    /// Without an anchor: a constant, or the result of an earlier step.
    Cell cell = 0;
    const RowId* anchor = nullptr;
    int32_t offset = 0;
    /// Zero if `wide` is a single cell.
    RowId mask = kNoRow;
    const Cell* wide = nullptr;
    const int32_t* narrow = nullptr;
    const State* states = nullptr;
    const Column* column = nullptr;

    /// Returns false for NULL, which all the operators pass on.
    [[gnu::always_inline]] bool read(const RowRange& visible, Cell& value) const {
      if (anchor == nullptr) {
        value = cell;
        return true;
      }
      const RowId row = *anchor + offset;
      if (!visible.contains(row) || (states != nullptr && states[row] != State::Valid)) return false;
      value = wide != nullptr ? wide[row & mask] : narrow[row];
      return true;
    }
  };

  struct Step {
    uint8_t op = Operators::kCount;
    /// Null for the last step of a conjunct.
    Cell* target = nullptr;
    Operand left;
    Operand right;
    /// Unknown if another operand of the conjunct is yet to be computed, since a failure there outranks NULL.
    Verdict ifNull = Verdict::NotTrue;
  };

  class Compiler;

  std::vector<Step> steps_;
};

}  // namespace rowrex

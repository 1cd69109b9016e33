#pragma once

// Most conditions on the match compare the tested row with a number that the match has left behind: a variable's first
// or last value, or a running sum, count, mean or extreme. Those numbers are kept in registers, and such a condition
// becomes a few steps, of which the commonest is "subtract, and check the range": `ts - A.ts <= 60` is one step, and so
// is `price < A.price * 0.9`, whose product is computed when A takes its row.
//
// All numbers are doubles, and NaN stands for NULL. Whatever a double cannot say exactly, such as a large integer, a
// failure or a real NaN, makes the verdict Unknown, and is left to the row evaluator.

#include <cmath>

#include "match/clause.h"

namespace rowrex {

class QuickTests {
 public:
  enum class Verdict : uint8_t { NotTrue, True, Unknown };

  /// What it takes to undo a change to a register.
  struct Change {
    double* place;
    double before;
  };

  class Step;

  QuickTests(const MatchClause& clause, const Relation& input);
  QuickTests(const QuickTests&) = delete;

  /// Whether all the clause's conditions are of that kind. If not, nothing else may be used.
  bool coverAll() const { return coverAll_; }
  /// For giving a row to a variable. Null if there is nothing to do.
  const Step* stepsOf(VariableId variable, bool isFirstRow) const;
  uint32_t longestProgram() const;
  /// The registers that say what the match so far has left behind, each as its `place`.
  std::span<const Change> kept() const { return kept_; }
  /// Needed again whenever the columns may have moved.
  void locateColumns();
  /// Forgets all rows.
  void clear() const {
    for (const Change& initial : kept_) *initial.place = initial.before;
  }

  /// If the verdict is True, it appends the changes that it has made.
  [[gnu::always_inline]] static inline Verdict run(const Step* step, RowId row, const RowRange& visible,
                                                   Change*& changes);
  [[gnu::always_inline]] static void undo(Change*& changes, const Change* mark) {
    while (changes != mark) {
      --changes;
      *changes->place = changes->before;
    }
  }
  /// Of steps that are run to their end.
  static uint32_t countChanges(const Step* step);

  /// `*target = x operation *y`, where x is a register or a cell of the tested row.
  class Step {
    friend QuickTests;

    enum class Operation : uint8_t { Subtract, Sum, Count, First, Least, Greatest, Add, Multiply, Divide, Abs };
    enum class Reading : uint8_t { Real, Narrow, Wide, Register };

    /// False for a value that no double stands for.
    [[gnu::always_inline]] inline bool read(RowId row, const RowRange& visible, double& x) const;
    [[gnu::always_inline]] inline bool readAs(Reading how, RowId row, double& x) const;
    /// Where y is the target, the operation takes in one more row.
    [[gnu::always_inline]] inline double apply(double x, double y) const;

   public:
    Operation operation = Operation::Subtract;
    Reading reading = Reading::Register;
    /// Whether there is an offset, or may be a NULL.
    bool checksRow = false;
    bool isInteger = false;
    /// Whether the target outlasts the test.
    bool isKept = false;
    /// Whether the condition is not true if the result is out of range.
    bool isTest = false;
    bool isLast = false;
    /// How x is read, if this is the last step and no more than a difference and a range. Else Register.
    Reading plainReading = Reading::Register;
    const void* x = nullptr;
    const double* y = nullptr;
    double* target = nullptr;
    double least = -INFINITY;
    double most = INFINITY;
    const Column* column = nullptr;
    int32_t offset = 0;
  };

 private:
  class Compiler;

  static constexpr double kLargestInteger = 0x1p53 - 1;
  /// A NaN that tells "no row yet" from a first row that is NULL.
  static constexpr uint64_t kNoRowYet = 0x7FF8'0000'0000'0001;

  struct Program {
    /// First those that only a match's first row needs.
    std::vector<Step> steps;
    uint32_t ofFirstRow = 0;
  };

  Arena registers_;
  /// With their values before any row.
  Buffer<Change> kept_;
  /// For each variable.
  std::vector<Program> programs_;
  bool coverAll_ = true;
};

bool QuickTests::Step::read(RowId row, const RowRange& visible, double& value) const {
  if (checksRow) [[unlikely]] {
    row += offset;
    value = NAN;
    if (!visible.contains(row) || (column->mayHaveNulls() && column->states[row] != State::Valid)) return true;
  }
  if (readAs(reading, row, value)) return !std::isnan(value);
  if (reading != Reading::Register) return false;
  value = *static_cast<const double*>(x);
  return true;
}

bool QuickTests::Step::readAs(Reading how, RowId row, double& value) const {
  if (how == Reading::Real) {
    value = std::bit_cast<double>(static_cast<const Cell*>(x)[row]);
    return true;
  }
  if (how == Reading::Narrow) {
    value = static_cast<const int32_t*>(x)[row];
    return true;
  }
  if (how != Reading::Wide) return false;
  value = static_cast<double>(static_cast<const Cell*>(x)[row]);
  return std::abs(value) <= kLargestInteger;
}

double QuickTests::Step::apply(double x, double y) const {
  if (operation == Operation::Subtract) [[likely]]
    return x - y;
  switch (operation) {
    case Operation::Sum: return std::isnan(x) ? y : (std::isnan(y) ? x : x + y);
    case Operation::Count: return std::isnan(x) ? y : y + 1;
    case Operation::First: return std::bit_cast<uint64_t>(y) == kNoRowYet ? x : y;
    case Operation::Least: return x < y || std::isnan(y) ? x : y;
    case Operation::Greatest: return x > y || std::isnan(y) ? x : y;
    case Operation::Add: return x + y;
    case Operation::Multiply: return x * y;
    case Operation::Divide: return y == 0 ? NAN : x / y;
    default: return std::abs(x);
  }
}

QuickTests::Verdict QuickTests::run(const Step* step, RowId row, const RowRange& visible, Change*& changes) {
  if (double x = 0; step->readAs(step->plainReading, row, x)) {
    const double difference = x - *step->y;
    if (difference >= step->least && difference <= step->most) return Verdict::True;
    if (std::abs(difference) <= kLargestInteger) return Verdict::NotTrue;
  }
  for (const Change* mark = changes;; ++step) {
    double x = 0;
    if (!step->read(row, visible, x)) [[unlikely]]
      return Verdict::Unknown;
    const double y = *step->y;
    const double result = step->apply(x, y);
    if (step->isKept) *changes++ = {step->target, *step->target};
    *step->target = result;
    if (!(result >= step->least && result <= step->most)) {
      const bool isExact =
          std::isnan(result) ? std::isnan(x) || std::isnan(y) : !step->isInteger || std::abs(result) <= kLargestInteger;
      if (!isExact) [[unlikely]]
        return Verdict::Unknown;
      if (step->isTest) {
        undo(changes, mark);
        return Verdict::NotTrue;
      }
    }
    if (step->isLast) return Verdict::True;
  }
}

}  // namespace rowrex

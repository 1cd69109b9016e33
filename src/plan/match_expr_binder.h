#pragma once

#include <array>

#include "plan/expr_binder.h"

namespace rowrex {

enum class PatternFunction : uint8_t { None, Prev, Next, First, Last, Classifier, MatchNumber, RowInMatch, TimedOut };

/// PREV, CLASSIFIER and the like, by their names in lower case.
PatternFunction patternFunctionNamed(std::string_view name);
/// Whether it is a call of FIRST or LAST.
bool isLogical(const ast::Expr& expr);
bool isPatternFunction(std::string_view name);

/// The names of a pattern's variables and subsets. Variable v is set v + 1.
class PatternNames {
 public:
  explicit PatternNames(const ast::RowPattern& pattern);

  std::optional<SetId> find(const ast::Name& name) const;
  /// Raises an error if there is none.
  SetId require(const ast::Name& name) const;
  VariableId requireVariable(const ast::Name& name) const;
  const std::string& nameOf(SetId set) const { return names_[set - 1]; }

 private:
  std::vector<std::string> names_;
  std::map<std::string, SetId> sets_;
  size_t variables_;
};

/// The value with this id, which must be among them.
const MatchValue& valueWithId(std::span<const MatchValue> values, ColumnId id);

/// Binds MEASURES or DEFINE. All that an expression reads from the match becomes a MatchValue.
class MatchExprBinder : public ExprBinder {
 public:
  /// Tells the values that are read apart: where from, and the list that each goes into.
  using ValueKey = std::array<int64_t, 8>;

  /// What the two have in common.
  struct Shared {
    const PatternNames& names;
    MatchClause& clause;
    bool inWindow;
    /// Columns to add to the clause's input.
    std::vector<Computed>& inputColumns;
    std::map<ValueKey, ColumnId>& knownValues;
  };

  /// A read of a cell, for warnings.
  struct CellRead {
    ColumnId value;
    bool isTestedRow;
    /// Whether it is a LAST without offsets.
    bool viaLast;
    Span span;
  };

  /// `defined` is the variable whose condition this is, or empty for the measures.
  MatchExprBinder(Binder& binder, const Scope& input, Shared shared, std::optional<VariableId> defined);

  bool knows(PathView path) const override;
  const std::vector<CellRead>& cellReads() const { return cellReads_; }

 private:
  /// A navigation or aggregate whose argument is being bound.
  struct Enclosing {
    const ast::Expr* call = nullptr;
    Navigation navigation;
    /// Set for an aggregate.
    std::vector<MatchValue>* aggregateReads = nullptr;
    /// The one set that all columns inside must name.
    std::optional<SetId> set;
    bool explicitLast = false;
  };

  const Expr* bindColumn(PathView path) override;
  const Expr* bindCall(const ast::Expr& call) override;

  const Expr* bindPhysical(const ast::Expr& call, int direction);
  const Expr* bindLogical(const ast::Expr& call, int32_t physicalOffset);
  const Expr* bindNavigated(const ast::Expr& argument);
  const Expr* bindMatchAggregate(const ast::Expr& call, const Registry::Entry& entry);
  const Expr* bindClassifier(const ast::Expr& call);
  const Expr* rowCount(SetId set, bool final, Span span);

  int32_t offsetOf(const ast::Expr& call, int32_t otherwise);
  bool isFinal(const ast::Expr& call) const;
  void refuseNesting(const ast::Expr& call) const;
  /// The value at the row that a name of this set leads to from here.
  const Expr* readThrough(SetId set, MatchValue value, Type type, Span span);
  const Expr* intern(MatchValue value, Type type, Span span);

  Shared shared_;
  std::optional<VariableId> defined_;
  std::optional<Enclosing> enclosing_;
  /// In an aggregate's FILTER or ORDER BY, a column without a variable is of the aggregate's rows, whichever they are.
  bool followsAggregate_ = false;
  std::vector<CellRead> cellReads_;
};

}  // namespace rowrex

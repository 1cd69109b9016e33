#pragma once

#include <map>

#include "inspect/clause_input.h"
#include "match/partial_match.h"

namespace rowrex {

/// Shows what a condition makes of a row, part by part. It only reports: the matcher has decided already.
class ConditionChecks {
 public:
  ConditionChecks(const ClauseInput& input, const ast::RowPattern& pattern, const SourceText& source,
                  RunContext& context);

  /// The rows that the conditions see as taken. The caller keeps it in step with the search.
  PartialMatch& match() { return match_; }

  /// A check for each operand of the AND, on the row after those.
  nlohmann::json test(Label label);
  /// Of a row that lies too far from the start.
  nlohmann::json testWithin(RowId start, RowId row) const;
  /// Null for a variable without a DEFINE.
  nlohmann::json textOf(VariableId variable) const;

 private:
  struct Probe {
    Span span;
    Type type;
    RowEvaluator evaluator;
  };

  /// What is written as one operand. A BETWEEN is two conjuncts.
  struct Check {
    Span span;
    std::vector<Probe> conjuncts;
    std::vector<Probe> values;
  };

  struct Test {
    /// By where they begin.
    std::map<int32_t, Check> checks;
    std::vector<PartialMatch::Reader*> readers;
  };

  void findNavigations(const ast::Expr& expr);
  /// The navigation that a part of a condition stands in, if any.
  std::optional<Span> navigationAround(Span span) const;
  Test& testOf(VariableId variable);
  Probe makeProbe(const Expr& expr, Test& test);
  void addValues(const Expr& expr, Check& check, Test& test);
  nlohmann::json describe(Check& check) const;

  const ClauseInput& input_;
  const SourceText& source_;
  RunContext& context_;
  PartialMatch match_;
  Arena scratch_;
  std::vector<Span> definitions_;
  std::map<int32_t, Span> navigations_;
  std::map<VariableId, Test> tests_;
};

/// Whether a check is true.
bool passes(const nlohmann::json& check);

}  // namespace rowrex

#pragma once

// The one list of functions, operators and aggregates. docs/functions.md is generated from it.

#include <deque>
#include <map>
#include <string>

#include "expr/accumulator.h"
#include "expr/signature.h"

namespace rowrex {

/// One overload. It sets one of `body`, `expand` and `accumulate`.
struct Function {
  /// See Signature.
  std::string_view signature;
  /// One sentence of Markdown for the reference. Further overloads of a name may leave it empty.
  std::string_view description;
  Body body;
  /// Stands for other expressions. Gets its arguments converted as the signature says.
  const Expr* (*expand)(ExprBuilder&, Exprs, Span) = nullptr;
  AccumulatorFactory accumulate = nullptr;
  RowOrder rowOrder = RowOrder::Irrelevant;
};

constexpr Function aggregate(std::string_view signature, std::string_view description, AccumulatorFactory accumulate,
                             RowOrder rowOrder = RowOrder::Irrelevant) {
  return {.signature = signature, .description = description, .accumulate = accumulate, .rowOrder = rowOrder};
}

/// Another name for all overloads of a function.
struct Alias {
  std::string_view alias;
  std::string_view name;
};

class Registry {
 public:
  struct Entry {
    std::string_view section;
    std::vector<const Function*> functions;
    std::vector<const Signature*> signatures;

    bool isAggregate() const { return functions[0]->accumulate != nullptr; }
  };

  static const Registry& builtIn();

  /// The functions must outlive the registry. `section` is their heading in the reference.
  void add(std::string_view section, std::span<const Function> functions, std::span<const Alias> aliases = {});
  void remove(std::string_view name) { entries_.erase(name); }

  /// By a name in lower case; null if there is none.
  const Entry* find(std::string_view name) const;
  const std::map<std::string_view, Entry>& entries() const { return entries_; }
  const std::map<std::string_view, std::string_view>& aliases() const { return aliases_; }

 private:
  std::deque<Signature> signatures_;
  std::map<std::string_view, Entry> entries_;
  std::map<std::string_view, std::string_view> aliases_;
};

const Expr* makeCall(ExprBuilder& builder, const Registry::Entry& entry, Exprs arguments, Span span);
/// For a built-in function or operator that is known to exist.
const Expr* makeCall(ExprBuilder& builder, std::string_view name, Exprs arguments, Span span);

void addOperators(Registry& registry);
void addConditionalFunctions(Registry& registry);
void addNumberFunctions(Registry& registry);
void addBitFunctions(Registry& registry);
void addTextFunctions(Registry& registry);
void addTextSearchFunctions(Registry& registry);
void addRegexFunctions(Registry& registry);
void addTimeFunctions(Registry& registry);
void addTimeFieldFunctions(Registry& registry);
void addTimeFormatFunctions(Registry& registry);
void addArrayFunctions(Registry& registry);
void addArraySearchFunctions(Registry& registry);
void addBasicAggregates(Registry& registry);
void addListAggregates(Registry& registry);
void addStatisticalAggregates(Registry& registry);
void addPercentileAggregates(Registry& registry);

}  // namespace rowrex

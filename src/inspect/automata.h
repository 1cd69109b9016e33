#pragma once

// A pattern's automata as JSON. wasm/src/automata-types.ts describes its shape.

#include <nlohmann/json_fwd.hpp>

#include "pattern/determinize.h"
#include "pattern/minimize.h"
#include "syntax/row_patterns.h"

namespace rowrex {

/// What the caller may say about which pattern to show, and how much of it.
struct PatternChoice {
  /// In the order of the text.
  uint32_t pattern = 0;
  uint32_t maxStates = 2000;
};

struct AutomataRequest : PatternChoice {
  /// For each row, the names of the variables that it satisfies.
  std::optional<std::vector<std::vector<std::string>>> word;
};

/// All the graphs of one pattern.
struct Automata {
  Automata(const ast::RowPattern& pattern, size_t maxStates);

  size_t mostStates;
  NfaGraph nfa;
  Dfa subsets;
  MinimalDfa minimal;
  Dfa priority;
  Dfa backward;
};

const ast::RowPattern& choosePattern(std::span<const ast::RowPattern* const> patterns, PatternChoice choice);

/// For a query or a bare pattern.
nlohmann::json describeAutomata(const QueryText& text, const AutomataRequest& request, Host& host);

}  // namespace rowrex

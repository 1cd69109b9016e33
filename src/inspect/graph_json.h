#pragma once

#include <map>
#include <set>

#include "inspect/source_text.h"
#include "pattern/determinize.h"
#include "pattern/minimize.h"

namespace rowrex {

/// For each row, the variables that it satisfies.
using Word = std::vector<std::set<VariableId>>;
using NodeIds = std::map<const Pattern*, uint32_t>;

/// Describes graphs with their steps, their drawings and a word's way through them.
struct GraphJson {
  enum class Reads : uint8_t { Labels, Conditions, ConditionsBackward };

  nlohmann::json describe(const NfaGraph& nfa, const SourceText& source, const NodeIds& nodeIds) const;
  nlohmann::json describe(const Dfa& dfa, Reads reads) const;
  nlohmann::json describe(const MinimalDfa& minimal) const;
  nlohmann::json describe(const Graph& graph, Reads reads) const;

  std::span<const std::string> variables;
  std::optional<Word> word;
};

}  // namespace rowrex

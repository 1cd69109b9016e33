#include "inspect/graph_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "inspect/graph_text.h"

namespace rowrex {
namespace {

using nlohmann::json;

json describeRun(const Graph& graph, const Word& word, bool backward) {
  const auto anchorsAfter = [&](size_t rows) {
    const size_t place = backward ? word.size() - rows : rows;
    return Anchors{place == 0, place == word.size()};
  };
  json run;
  json length;
  bool accepts = false;
  bool isUnsure = false;
  Standing standing = settle(graph, {{0}}, anchorsAfter(0));
  for (size_t rows = 0;; ++rows) {
    json& step = run["steps"].emplace_back();
    step["states"] = standing.states;
    step["transitions"] = standing.transitions;
    accepts = std::ranges::any_of(standing.states, [&](StateId id) { return graph.states[id].accepting; });
    isUnsure = isUnsure || std::ranges::any_of(standing.states, [&](StateId id) { return graph.states[id].isOpen; });
    if (accepts) length = rows;
    if (rows == word.size()) break;
    const std::set<VariableId>& row = word[backward ? word.size() - 1 - rows : rows];
    standing = advance(graph, standing.states, [&](VariableId id) { return row.contains(id); }, anchorsAfter(rows + 1));
  }
  const bool isKnown = accepts || !isUnsure;
  run["accepted"] = isKnown ? json(accepts) : json();
  run["matchLength"] = isKnown ? length : json();
  return run;
}

json namesOf(std::span<const VariableId> ids, std::span<const std::string> variables) {
  json names = json::array();
  for (const VariableId id : ids) names.push_back(variables[id]);
  return names;
}

}  // namespace

json GraphJson::describe(const Graph& graph, Reads reads) const {
  json result;
  result["start"] = 0;
  result["truncated"] = graph.isCutShort();
  json& states = result["states"];
  for (const Graph::State& state : graph.states) {
    json& added = states.emplace_back();
    added["id"] = states.size() - 1;
    added["accepting"] = state.accepting;
    added["nfaStates"] = state.members;
    if (state.isOpen) added["truncated"] = true;
  }
  json& transitions = result["transitions"] = json::array();
  for (const auto& [from, to, guard] : graph.transitions) {
    json& added = transitions.emplace_back();
    added["from"] = from;
    added["to"] = to;
    const json label = guard.kind == Guard::Kind::Empty ? json() : json(labelOf(guard, variables));
    added["label"] = label;
    if (guard.kind != Guard::Kind::Empty && guard.kind != Guard::Kind::Row) added["anchor"] = label;
    if (reads == Reads::Labels) continue;
    added["whenTrue"] = namesOf(guard.whenTrue, variables);
    added["whenFalse"] = namesOf(guard.whenFalse, variables);
  }
  result["steps"] = json::array();
  result["dot"] = toDot(graph, variables);
  result["mermaid"] = toMermaid(graph, variables);
  if (word) result["run"] = describeRun(graph, *word, reads == Reads::ConditionsBackward);
  return result;
}

json GraphJson::describe(const NfaGraph& nfa, const SourceText& source, const NodeIds& nodeIds) const {
  static constexpr std::array kKinds{"row",          "split", "partitionStart", "partitionEnd", "beginIteration",
                                     "endIteration", "accept"};
  json result = describe(nfa.graph, Reads::Labels);
  for (StateId id = 0; id < nfa.graph.states.size(); ++id) {
    const Nfa::State& state = nfa.states[id];
    json& described = result["states"][id];
    described.erase("nfaStates");
    described["kind"] = kKinds[static_cast<size_t>(state.op)];
    described["span"] = source.describe(state.span);
    if (state.op == Nfa::Op::Row) described["variable"] = variables[state.variable];
    if (state.excluded) described["excluded"] = true;
    const std::vector<uint32_t>& choices = nfa.graph.states[id].transitions;
    for (const uint32_t index : choices) {
      const bool isFirst = index == choices.front() && nfa.graph.transitions[index].to == state.next;
      result["transitions"][index]["priority"] = isFirst ? 0 : 1;
    }
  }
  for (const NfaGraph::Step& step : nfa.steps) {
    json& added = result["steps"].emplace_back();
    added["node"] = step.part != nullptr ? json(nodeIds.at(step.part)) : json();
    added["span"] = source.describe(step.part != nullptr ? step.part->span : nfa.states[nfa.accept].span);
    added["entry"] = step.entry;
    added["exit"] = step.exit;
    added["states"] = step.states;
    added["transitions"] = step.transitions;
  }
  return result;
}

json GraphJson::describe(const Dfa& dfa, Reads reads) const {
  json result = describe(dfa.graph, reads);
  for (size_t index = 0; index < dfa.steps.size(); ++index) {
    const Dfa::Step& step = dfa.steps[index];
    const Graph::Transition* transition = index > 0 ? &dfa.graph.transitions[index - 1] : nullptr;
    const StateId to = transition != nullptr ? transition->to : 0;
    json& added = result["steps"].emplace_back();
    added["from"] = transition != nullptr ? json(transition->from) : json();
    added["label"] = transition != nullptr ? json(labelOf(transition->guard, variables)) : json();
    added["transition"] = transition != nullptr ? json(index - 1) : json();
    added["move"] = step.move;
    added["closure"] = dfa.graph.states[to].members;
    added["to"] = to;
    added["isNew"] = step.isNew;
    if (reads == Reads::Conditions) added["dropped"] = step.dropped;
  }
  return result;
}

json GraphJson::describe(const MinimalDfa& minimal) const {
  json result = describe(minimal.graph, Reads::Labels);
  for (StateId id = 0; id < minimal.graph.states.size(); ++id) {
    json& state = result["states"][id];
    state["block"] = minimal.blockOfState[id];
    state["dfaStates"] = minimal.blocks[minimal.blockOfState[id]];
  }
  for (const StateIds& block : minimal.initialBlocks) result["initialBlocks"].push_back(block);
  for (const MinimalDfa::Step& step : minimal.steps) {
    json& added = result["steps"].emplace_back();
    added["splitter"] = step.splitter;
    for (const MinimalDfa::Split& split : step.splits) {
      json& described = added["splits"].emplace_back();
      described["label"] = labelOf(split.letter, variables);
      described["block"] = split.block;
      described["newBlock"] = split.newBlock;
      described["states"] = split.states;
    }
  }
  return result;
}

}  // namespace rowrex

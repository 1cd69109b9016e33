// Writes down what the search does. The DFAs have no part in that search: they are stepped beside it, to show where the
// rows so far have taken each.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/merge_sort.h"
#include "inspect/replay.h"

namespace rowrex {
namespace {

using nlohmann::json;

constexpr size_t kMostBytes = size_t{64} << 20;

class StepLister final : public Replay {
 public:
  StepLister(const Scene& scene, bool prunes, uint32_t mostSteps)
      : Replay(scene, prunes), graphs_(scene.automata), stepsLeft_(mostSteps) {
    for (const auto& [from, to, guard] : graphs_.backward.graph.transitions) {
      if (guard.kind == Guard::Kind::Row) backwardStates_.try_emplace(graphs_.backward.graph.states[to].members, to);
    }
    positionOfVariable_.resize(scene.input.clause->variables.size());
    for (PositionId id = PositionAutomaton::kFirstTaking; id < automaton().size(); ++id)
      positionOfVariable_[automaton()[id].variable] = id;
    const auto start = [&](const Graph& graph) { return settle(graph, {{0}}, anchorsAt(scene.attempt.start)).states; };
    path_.push_back({scene.attempt.startPosition(), start(graphs_.subsets.graph), start(graphs_.minimal.graph),
                     start(graphs_.priority.graph)});
  }

  /// With commas between them.
  std::string steps;

 private:
  /// Where things stand at the start, or after a row that was taken.
  struct Place {
    PositionId position;
    StateIds subsets;
    StateIds minimal;
    StateIds priority;
  };

  void onTry(PositionId to, RowId row, bool isViable, bool isTaken) override {
    const Label label(automaton()[to]);
    json checks = scene_.checks.test(label);
    const bool holds = std::all_of(checks.begin(), checks.end(), passes);
    const char* refusal = isViable ? "remembered" : "pruned";
    json step = stepAt(isTaken ? "taken" : (holds ? refusal : "failed"), row, to);
    step["condition"] = scene_.checks.textOf(label.variable());
    step["checks"] = std::move(checks);
    if (isTaken) take(to, row);
    add(step);
  }

  void onStop(PositionId at, RowId row, bool accepts) override {
    for (const Obstacle obstacle : obstaclesAt(at, row, accepts)) {
      json step = stepAt(nameOf(obstacle), row, std::nullopt);
      if (obstacle == Obstacle::Within) step["checks"].push_back(scene_.checks.testWithin(scene_.attempt.start, row));
      add(step);
    }
    if (accepts) {
      json step = stepAt("accept", row, std::nullopt);
      step["state"] = graphs_.nfa.accept;
      add(step);
    } else if (path_.size() > 1) {
      path_.pop_back();
      scene_.checks.match().pop();
      json step = stepAt("backtrack", row - 1, at);
      add(step);
    }
  }

  void take(PositionId position, RowId row) {
    const Label label(automaton()[position]);
    const SetWord* allowed = scene_.symbols.positionsAllowedBy(scene_.symbols.data()[row]);
    const auto isLabel = [&](VariableId variable) { return variable == label.variable(); };
    const auto mayHold = [&](VariableId variable) { return setContains(allowed, positionOfVariable_[variable]); };
    const Anchors anchors = anchorsAt(row + 1);
    const Place& last = path_.back();
    path_.push_back({position, advance(graphs_.subsets.graph, last.subsets, isLabel, anchors).states,
                     advance(graphs_.minimal.graph, last.minimal, isLabel, anchors).states,
                     advance(graphs_.priority.graph, last.priority, mayHold, anchors).states});
    scene_.checks.match().push(label);
  }

  Anchors anchorsAt(RowId row) const {
    return {row == scene_.attempt.partition.begin, row == scene_.attempt.partition.end};
  }

  /// The engine's own state at the row, under its number in the graph.
  StateIds backwardStateAt(RowId row) const {
    if (anchorsAt(row).atEnd) return {0};
    StateIds members;
    forEachMember(scene_.matcher.viableAt(row),
                  [&](PositionId id) { members.push_back(graphs_.nfa.stateOfPosition[id]); });
    mergeSort(members);
    const auto found = backwardStates_.find(members);
    return found != backwardStates_.end() ? StateIds{found->second} : StateIds();
  }

  json stepAt(const char* outcome, RowId row, std::optional<PositionId> position) const {
    json step;
    step["outcome"] = outcome;
    scene_.describeRow(row, step);
    step["state"] = position ? json(graphs_.nfa.stateOfPosition[*position]) : json();
    step["variable"] = position ? json(scene_.input.clause->variables[automaton()[*position].variable]) : json();
    step["span"] = position ? scene_.source.describe(automaton()[*position].span) : json();
    step["condition"] = nullptr;
    step["checks"] = json::array();

    const Place& place = path_.back();
    StateIds choices = graphs_.nfa.statesOf(automaton().successors(place.position));
    if (automaton().accepts(place.position, anchorsAt(row).atEnd)) choices.push_back(graphs_.nfa.accept);
    json& active = step["active"];
    active["nfa"] = choices;
    active["dfa"] = place.subsets;
    active["minimalDfa"] = place.minimal;
    active["priorityDfa"] = place.priority;
    active["backwardDfa"] = backwardStateAt(row);
    return step;
  }

  void add(json& step) {
    if (stepsLeft_-- == 0 || steps.size() > kMostBytes) stop();
    step["depth"] = path_.size() - 1;
    if (!steps.empty()) steps += ',';
    steps += step.dump();
  }

  const Automata& graphs_;
  uint32_t stepsLeft_;
  std::map<StateIds, StateId> backwardStates_;
  /// Any one of its positions.
  std::vector<PositionId> positionOfVariable_;
  std::vector<Place> path_;
};

}  // namespace

TraceSteps listSteps(const Scene& scene, bool prunes, uint32_t mostSteps) {
  StepLister lister(scene, prunes, mostSteps);
  const bool isCutShort = lister.run() == Outcome::Undecided;
  return {"[" + lister.steps + "]", isCutShort};
}

}  // namespace rowrex

#include "inspect/replay.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace rowrex {
namespace {

using nlohmann::json;

struct Stopped : std::exception {};

}  // namespace

void Scene::describeRow(RowId row, json& into) const {
  into["row"] = row - attempt.partition.begin;
  into["inputRow"] = row < attempt.partition.end ? json(input.inputRowOf(row)) : json();
}

void Scene::describeLabels(RowId start, std::span<const Label> labels, json& into) const {
  json& rows = into["rows"] = json::array();
  json& names = into["labels"] = json::array();
  for (const Label label : labels) {
    rows.push_back(input.inputRowOf(start++));
    names.push_back(input.clause->variables[label.variable()]);
  }
}

const char* nameOf(Obstacle obstacle) {
  static constexpr std::array kNames{"within", "partitionEnd", "frameEnd", "anchor", "anchor", "anchor"};
  return kNames[static_cast<size_t>(obstacle)];
}

Outcome Replay::run() {
  try {
    return scene_.matcher.retrace(scene_.attempt, *this);
  } catch (const Stopped&) {
    return Outcome::Undecided;
  } catch (const Error& error) {
    // The query is within its budget, but a search that tests more than the query does may not be.
    if (std::string_view(error.diagnostic.code) != "too_much_backtracking") throw;
    return Outcome::Undecided;
  }
}

void Replay::stop() { throw Stopped(); }

void Replay::onBegin(const Attempt& attempt) {
  limit_ = attempt.limit;
  scene_.checks.match().begin(attempt.start, attempt.matchNumber, attempt.visible);
}

std::vector<Obstacle> Replay::obstaclesAt(PositionId at, RowId row, bool accepts) const {
  const Attempt& attempt = scene_.attempt;
  const auto successors = automaton().successors(at);
  std::vector<Obstacle> obstacles;
  if (row == limit_ && !successors.empty()) {
    const Obstacle earlyEnd = row == attempt.visible.end ? Obstacle::FrameEnd : Obstacle::Within;
    obstacles.push_back(row == attempt.partition.end ? Obstacle::PartitionEnd : earlyEnd);
  }
  if (accepts) return obstacles;
  const PositionId anchored = PositionAutomaton::start(true);
  if (at == PositionAutomaton::start(false) && (!std::ranges::equal(successors, automaton().successors(anchored)) ||
                                                automaton()[at].accept != automaton()[anchored].accept))
    obstacles.push_back(Obstacle::StartAnchor);
  if (automaton().accepts(at, true)) obstacles.push_back(Obstacle::EndAnchor);
  if (obstacles.empty() && successors.empty()) obstacles.push_back(Obstacle::InnerAnchor);
  return obstacles;
}

}  // namespace rowrex

#pragma once

#include "inspect/automata.h"
#include "inspect/condition_checks.h"
#include "match/matcher.h"
#include "match/search_observer.h"

namespace rowrex {

/// One attempt that is to be explained, with all that it takes to run it again.
struct Scene {
  /// Sets `row`, in the partition, and `inputRow`.
  void describeRow(RowId row, nlohmann::json& into) const;
  /// Sets `rows` and `labels`.
  void describeLabels(RowId start, std::span<const Label> labels, nlohmann::json& into) const;

  const ClauseInput& input;
  const SourceText& source;
  const Automata& automata;
  RowSymbols& symbols;
  Matcher& matcher;
  ConditionChecks& checks;
  Attempt attempt;
};

/// Why a search can take no row, other than by the row's conditions.
enum class Obstacle : uint8_t { Within, PartitionEnd, FrameEnd, StartAnchor, EndAnchor, InnerAnchor };

/// As the API has it.
const char* nameOf(Obstacle obstacle);

/// One run of the matcher's own search at the scene's attempt, which a subclass watches.
class Replay : protected SearchObserver {
 public:
  Replay(const Scene& scene, bool prunes) : SearchObserver(prunes), scene_(scene) {}

  /// Undecided if it was stopped.
  Outcome run();

 protected:
  [[noreturn]] static void stop();
  /// For a search that has stopped here.
  std::vector<Obstacle> obstaclesAt(PositionId at, RowId row, bool accepts) const;
  const PositionAutomaton& automaton() const { return scene_.input.clause->pattern->forward; }

  const Scene& scene_;

 private:
  void onBegin(const Attempt& attempt) final;

  RowId limit_ = 0;
};

/// In trace_steps.cpp.
struct TraceSteps {
  /// An array.
  std::string json;
  bool isCutShort = false;
};
TraceSteps listSteps(const Scene& scene, bool prunes, uint32_t mostSteps);

/// In trace_failure.cpp. How far the attempt gets without the backward pass, and what stops it there.
nlohmann::json explainFailure(const Scene& scene);
/// Whether the search ends in a match. No, if it gives up.
bool wouldMatch(const Scene& scene);

}  // namespace rowrex

// Whether a row is tried at all, and under which MATCH_NUMBER, depends on the matches before it. So the matcher
// searches the row's partition from its start, as in the query, and what it does at the row is the outcome. Only then
// is that one attempt run again under observation.
#include "inspect/trace.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "expr/evaluate.h"
#include "expr/logic.h"
#include "inspect/replay.h"
#include "inspect/trace_words.h"

namespace rowrex {
namespace {

using nlohmann::json;

[[noreturn]] void refuseStart(std::string message, std::string suggestion = {}) {
  inputError("row_not_found", std::move(message), std::move(suggestion));
}

const Expr* keyNamed(const ClauseInput& input, const std::string& name) {
  const std::vector<std::string>& names = input.partitionNames;
  auto found = name.empty() ? names.begin() : std::ranges::find(names, name);
  if (found == names.end())
    found = std::ranges::find_if(names, [&](const std::string& key) { return equalsIgnoringAsciiCase(key, name); });
  if (found == names.end())
    inputError("invalid_option", concat("no partition key `", name, "`"), suggestAmong(name, names, "keys"));
  return input.partitionBy[found - names.begin()];
}

uint32_t partitionWithKeys(const ClauseInput& input, std::span<const TraceRequest::Key> keys, RunContext& context) {
  if (keys.size() != input.partitionBy.size()) {
    inputError("invalid_option", "`partition` must give a value for each partition key",
               input.partitionBy.empty() ? "there are none" : concat("they are ", joined(input.partitionNames, ", ")));
  }
  ExprBuilder builder(context.host());
  Exprs equalities;
  for (const auto& [name, value] : keys) {
    const Expr* wanted = builder.constant(value->type, (*value)[0], {});
    equalities.push_back(makeNot(builder, makeIsDistinct(builder, keyNamed(input, name), wanted, {}), {}));
  }
  RowIds firstRows;
  firstRows.append(std::span(input.bounds).first(input.partitionCount()));
  const RowIds found =
      rowsWhere(*makeAnd(builder, equalities, {}), input.rows.select(share(std::move(firstRows))), context);
  if (found.empty()) refuseStart("no partition has the keys that `partition` gives");
  return found[0];
}

/// As a place in the ordered input.
RowId findStart(const ClauseInput& input, const TraceRequest& request, RunContext& context) {
  if (request.inputRow) {
    for (RowId row = 0; row < input.rows.size(); ++row) {
      if (input.inputRowOf(row) == *request.inputRow) return row;
    }
    refuseStart(concat("row ", *request.inputRow, " does not reach the pattern"),
                "there is no such row, or the query filters it out first");
  }
  if (input.rows.size() == 0) refuseStart("no row reaches the pattern");
  const uint32_t index = request.keys ? partitionWithKeys(input, *request.keys, context) : request.partition;
  if (index >= input.partitionCount()) {
    refuseStart(
        concat("`partition` is ", index, ", but the partitions are numbered from 0 to ", input.partitionCount() - 1),
        "to name one by its keys, write `{ key: value }`");
  }
  const RowRange partition = input.partition(index);
  if (request.startRow >= partition.size()) {
    refuseStart(concat("`startRow` is ", request.startRow, ", but the partition's rows are numbered from 0 to ",
                       partition.size() - 1),
                "for an index into the table, use `inputRow`");
  }
  return partition.begin + request.startRow;
}

class Tracer {
 public:
  Tracer(const Scene& scene, RowId start) : scene_(scene), start_(start) {}

  /// Leaves the scene at the start's attempt. Returns whether the pattern matches from there.
  bool describeOutcome(json& trace) {
    trace["match"] = trace["skippedBy"] = trace["failure"] = nullptr;
    scene_.matcher.enterPartition(scene_.attempt.partition);
    const bool isSkipped = searchUpToStart();
    if (isSkipped) trace["skippedBy"] = describeMatch(scene_.attempt.matchNumber - 1);
    moveTo(start_);
    const bool isCandidate = scene_.matcher.nextCandidate(start_) == start_;
    trace["ruledOut"] = !isCandidate;
    const bool matches = isCandidate && (isSkipped ? wouldMatch(scene_) : tryMatch());
    const bool timesOut = !matches && !isSkipped && scene_.input.clause->showsTimeouts &&
                          scene_.matcher.timeOut(scene_.attempt, labels_) == Outcome::Found;
    if (!isSkipped && (matches || timesOut)) trace["match"] = describeMatch(matches ? scene_.attempt.matchNumber : 0);
    if (!matches) trace["failure"] = explainFailure(scene_);
    const char* otherwise = timesOut ? "timeout" : "noMatch";
    trace["outcome"] = isSkipped ? "skipped" : (matches ? "match" : otherwise);
    return matches;
  }

  const Scene& scene() const { return scene_; }

 private:
  /// Returns whether a match carries the search past the start.
  bool searchUpToStart() {
    Matcher& matcher = scene_.matcher;
    for (RowId row = scene_.attempt.partition.begin; (row = matcher.nextCandidate(row)) < start_;) {
      moveTo(row);
      if (!tryMatch()) {
        ++row;
        continue;
      }
      ++scene_.attempt.matchNumber;
      row = matcher.resumeAfter(row, labels_);
      if (row > start_) return true;
    }
    return false;
  }

  void moveTo(RowId row) {
    Attempt& attempt = scene_.attempt;
    attempt.start = row;
    if (const auto* window = scene_.input.window)
      attempt.visible = {row, row + std::min(window->rowsFollowing, attempt.partition.end - row - 1) + 1};
    attempt.limit = attempt.visible.end;
    labels_.clear();
  }

  bool tryMatch() { return scene_.matcher.match(scene_.attempt, labels_) == Outcome::Found; }

  /// The latest one. A number of 0 is none.
  json describeMatch(uint32_t number) const {
    json match;
    match["matchNumber"] = number > 0 && scene_.input.window == nullptr ? json(number) : json();
    match["startRow"] = scene_.attempt.start - scene_.attempt.partition.begin;
    scene_.describeLabels(scene_.attempt.start, labels_, match);
    return match;
  }

  Scene scene_;
  RowId start_;
  Buffer<Label> labels_;
};

}  // namespace

Trace traceOf(const BoundQuery& query, const TraceRequest& request, RunContext& context) {
  const SourceText source(query.text);
  const ast::RowPattern& pattern = choosePattern(rowPatternsOf(query.syntax), request);
  if (pattern.seek) unsupported("tracing a pattern with SEEK", pattern.pattern.span, "trace it with INITIAL");
  const ClauseInput input(query.plan, pattern, source, context);
  const RowId start = findStart(input, request, context);
  const uint32_t index = std::ranges::upper_bound(input.bounds, start) - input.bounds.begin() - 1;
  const RowRange partition = input.partition(index);

  const Automata automata(pattern, request.maxStates);
  RowSymbols symbols(*input.clause, input.rows, input.bounds, context);
  const bool cutsPartitions = input.window != nullptr && input.window->rowsFollowing < input.rows.size();
  Matcher matcher(*input.clause, input.rows, symbols,
                  cutsPartitions ? Matcher::Mode::Frames : Matcher::Mode::Partitions, context);
  ConditionChecks checks(input, pattern, source, context);
  Tracer tracer({input, source, automata, symbols, matcher, checks, {start, 1, partition, partition}}, start);

  json trace;
  trace["partitionIndex"] = index;
  trace["partitionSize"] = partition.size();
  trace["startRow"] = start - partition.begin;
  trace["inputRow"] = input.inputRowOf(start);
  const bool prunes = request.prune.value_or(tracer.describeOutcome(trace));
  TraceSteps steps = listSteps(tracer.scene(), prunes, request.maxSteps);
  trace["pruned"] = prunes;
  trace["truncated"] = steps.isCutShort;
  trace["summary"] = summaryOf(trace);
  return {trace.dump(), std::move(steps.json), input.keysAt(start, context)};
}

}  // namespace rowrex

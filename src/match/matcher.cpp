// Once the backward pass has said which positions can still complete a match at each row, finding the match that SQL
// prefers needs no search: at every row, take the most preferred successor that is viable. Every such step is safe, so
// the walk never turns back, and a row at which no match starts costs one look-up.
//
// For `A+ A B` over rows A A A B, a plain matcher lets `A+` take all three As and then backs off. Here the loop's
// position is not viable at the third row, so the walk leaves the loop in time.
#include "match/matcher.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex {

/// Walks the rows of one block.
struct Matcher::Walker {
  BackwardDfa::Choices choose;
  const DfaState* states;
  const Label* labelOf;
  RowId end;

  [[gnu::always_inline]] RowId skipFailures(RowId row, RowId partitionBegin) const {
    if (row == partitionBegin) {
      if (choose(states[row], PositionAutomaton::start(true)) != BackwardDfa::kFail) return row;
      ++row;
    }
    while (row < end && choose(states[row], PositionAutomaton::start(false)) == BackwardDfa::kFail) ++row;
    return row;
  }

  /// Takes rows until the position is kAccept or the block ends, and returns how many.
  [[gnu::always_inline]] uint32_t walk(RowId start, PositionId& position, Label* labels) const {
    RowId row = start;
    while (row < end && (position = choose(states[row], position)) != BackwardDfa::kAccept)
      labels[row++ - start] = labelOf[position];
    return row - start;
  }
};

inline Matcher::Walker Matcher::walkerAt(RowId row) {
  const Viability::Block& block = viability_.blockAt(row);
  return {BackwardDfa::Choices(*block.dfa), viability_.states(), labelOf_.data(), block.rows.end};
}

Matcher::Matcher(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds, bool framed,
                 RunContext& context)
    : clause_(clause),
      context_(context),
      rows_(input.size()),
      symbols_(clause, input, bounds, context),
      viability_(clause, symbols_, input.size(), context) {
  const bool readsMatch =
      std::ranges::any_of(clause.conditions, [](const Condition& condition) { return !condition.ofMatch.empty(); });
  if (readsMatch || framed || symbols_.anyFailed())
    backtracker_.emplace(clause, input, symbols_.anyFailed(), viability_, context);
  const PositionAutomaton& automaton = clause.pattern->forward;
  labelOf_.reserve(automaton.size());
  for (PositionId position = 0; position < automaton.size(); ++position) labelOf_.emplace_back(automaton[position]);
}

void Matcher::enterPartition(RowRange partition) {
  partition_ = partition;
  viability_.scanPartition(partition);
}

RowId Matcher::nextCandidate(RowId row) {
  while (row < partition_.end) {
    const Walker walker = walkerAt(row);
    row = walker.skipFailures(row, partition_.begin);
    if (row < walker.end) break;
  }
  return row;
}

bool Matcher::match(const Attempt& attempt, Buffer<Label>& labels) {
  if (backtracker_) return backtracker_->walk(attempt, labels);
  labels.reserve(labels.size() + (partition_.end - attempt.start));
  PositionId position = PositionAutomaton::start(attempt.start == partition_.begin);
  for (RowId row = attempt.start; row < partition_.end && position != BackwardDfa::kAccept;) {
    const uint32_t taken = walkerAt(row).walk(row, position, labels.end());
    labels.extend(taken);
    row += taken;
  }
  return true;
}

void Matcher::findMatches(Cursor& cursor, MatchBatch& batch) {
  while (!batch.isFull()) {
    if (!backtracker_ && cursor.row < partition_.end) findMatchesInBlock(cursor, batch);
    cursor.row = nextCandidate(cursor.row);
    if (cursor.row == partition_.end) return;
    context_.setProgress(cursor.row, rows_);
    const uint32_t firstLabel = batch.labels.size();
    if (!match({cursor.row, cursor.matchNumber, partition_, partition_}, batch.labels)) {
      ++cursor.row;
      continue;
    }
    const auto labels = std::span(batch.labels).subspan(firstLabel);
    batch.matches.push_back(
        {cursor.row, static_cast<uint32_t>(labels.size()), cursor.matchNumber++, firstLabel, partition_});
    cursor.row = resumeAfter(cursor.row, labels);
  }
}

/// The same search in one tight loop, for as long as it needs no other block.
void Matcher::findMatchesInBlock(Cursor& cursor, MatchBatch& batch) {
  const Walker walker = walkerAt(cursor.row);
  const RowRange partition = partition_;
  const bool skipsPastLastRow = clause_.afterMatch.skip == Skip::PastLastRow;
  batch.labels.reserve(MatchBatch::kFull + batch.labels.size() + (walker.end - cursor.row));
  batch.matches.reserve(MatchBatch::kFull + 1);
  Label* labels = batch.labels.data();
  Match* matches = batch.matches.data();
  uint32_t labelCount = batch.labels.size();
  uint32_t matchCount = batch.matches.size();
  auto [row, number] = cursor;
  while (labelCount + matchCount < MatchBatch::kFull &&
         (row = walker.skipFailures(row, partition.begin)) < walker.end) {
    PositionId position = PositionAutomaton::start(row == partition.begin);
    const uint32_t length = walker.walk(row, position, labels + labelCount);
    if (position != BackwardDfa::kAccept && walker.end < partition.end) break;
    matches[matchCount++] = {row, length, number++, labelCount, partition};
    row = skipsPastLastRow ? row + std::max(length, 1U) : resumeAfter(row, {labels + labelCount, length});
    labelCount += length;
  }
  batch.labels.resize(labelCount);
  batch.matches.resize(matchCount);
  cursor = {row, number};
}

RowId Matcher::resumeAfter(RowId start, std::span<const Label> labels) const {
  const AfterMatch& after = clause_.afterMatch;
  if (labels.empty() || after.skip == Skip::ToNextRow) return start + 1;
  if (after.skip == Skip::PastLastRow) return start + labels.size();

  const std::vector<uint8_t>& members = clause_.sets[after.set];
  for (size_t i = 0; i < labels.size(); ++i) {
    const size_t index = after.skip == Skip::ToFirst ? i : labels.size() - 1 - i;
    if (members[labels[index].variable()] == 0) continue;
    if (index > 0) return start + index;
    runtimeError("skip_to_first_row",
                 concat("AFTER MATCH SKIP cannot go to `", after.setName,
                        "`: that is the first row of a match, which would be found again forever"),
                 after.span, "use AFTER MATCH SKIP TO NEXT ROW");
  }
  runtimeError("skip_to_absent_variable",
               concat("AFTER MATCH SKIP cannot go to `", after.setName, "`: a match has no such row"), after.span,
               "skip to a variable or SUBSET that every match has");
}

}  // namespace rowrex

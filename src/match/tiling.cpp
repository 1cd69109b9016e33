// The forward walk where matches are many and short. A loop over one match ends where the processor cannot foresee it,
// which costs more than the match does. Here the end of a match and the start of the next are one more move in a table,
// so that one loop without branches labels all rows, and the matches are then read off its marks.
//
// As in the backward pass, stretches of rows are read side by side. Each starts from the guess that no match reaches
// into it, and is mended until the true moves meet the guessed ones.
#include "match/tiling.h"

#include <array>

namespace rowrex {
namespace {

/// What becomes of a row: its position in the low byte, or zero outside matches; a mark; and its label in the high
/// half.
using Move = uint32_t;
constexpr Move kStarts = 1 << 8;
constexpr Move kContinues = 1 << 9;
constexpr Move kUnknown = UINT32_MAX;
static_assert(PositionAutomaton::start(false) == 0 && BackwardDfa::kMostChoiceSlots <= kStarts);

constexpr uint32_t kStretch = 128;
constexpr uint32_t kStretches = 4;
constexpr uint32_t kRows = kStretch * kStretches;

PositionId positionOf(Move move) { return static_cast<uint8_t>(move); }

[[gnu::noinline]] Move computeMove(const TilingJob& job, DfaState state, PositionId from) {
  const BackwardDfa::Choices choose(*job.block.dfa);
  PositionId to = choose(state, from);
  const bool continues = from >= PositionAutomaton::kFirstTaking && to < BackwardDfa::kAccept;
  if (!continues && from >= PositionAutomaton::kFirstTaking) to = choose(state, PositionAutomaton::start(false));
  Move move = 0;
  if (to < BackwardDfa::kAccept)
    move = to | (continues ? kContinues : kStarts) | Move{std::bit_cast<uint16_t>(Label(job.automaton[to]))} << 16;
  return job.block.dfa->moves()[state + from] = move;
}

/// Replaces the states of all stretches by their moves, from `first` on. Returns where one is unknown, or kStretch.
[[gnu::noinline]] uint32_t guess(const Move* table, uint32_t first, uint32_t* entries) {
  std::array<Move, kStretches> current{};
  for (uint32_t i = 0; i < kStretches && first > 0; ++i) current[i] = entries[i * kStretch + first - 1];
  for (uint32_t* entry = entries + first; entry < entries + kStretch; ++entry) {
    Move merged = 0;
#pragma clang loop unroll(full)
    for (uint32_t i = 0; i < kStretches; ++i)
      merged |= entry[i * kStretch] = current[i] = (table + entry[i * kStretch])[positionOf(current[i])];
    if (merged == kUnknown) [[unlikely]]
      return entry - entries;
  }
  return kStretch;
}

/// Writes kRows moves, of which those past the states are zero.
void findMoves(const TilingJob& job, std::span<const DfaState> states, PositionId start, Move* moves) {
  std::fill(std::ranges::copy(states, moves).out, moves + kRows, BackwardDfa::kEnd);
  const Move* table = job.block.dfa->moves();
  const auto moveAt = [&](uint32_t row, PositionId from) {
    const DfaState state = row < states.size() ? states[row] : BackwardDfa::kEnd;
    return table[state + from] != kUnknown ? table[state + from] : computeMove(job, state, from);
  };
  for (uint32_t done = 0; (done = guess(table, done, moves)) < kStretch; ++done) {
    for (uint32_t row = done; row < kRows; row += kStretch)
      moves[row] = moveAt(row, done > 0 ? positionOf(moves[row - 1]) : 0);
  }
  for (uint32_t row = 0; row < kRows; row = (row / kStretch + 1) * kStretch) {
    for (; row < kRows; ++row) {
      const Move move = moveAt(row, row > 0 ? positionOf(moves[row - 1]) : start);
      if (std::exchange(moves[row], move) == move) break;
    }
  }
}

}  // namespace

bool canTile(const MatchClause& clause) {
  const PositionAutomaton& automaton = clause.pattern->forward;
  return clause.afterMatch.skip == Skip::PastLastRow && automaton.size() <= BackwardDfa::kMostChoiceSlots &&
         !automaton.accepts(PositionAutomaton::start(false), false) &&
         !automaton.accepts(PositionAutomaton::start(true), false);
}

bool tile(const TilingJob& job, RowId& row, uint32_t& matchNumber, MatchBatch& batch) {
  const RowId first = row;
  const RowRange partition = job.partition;
  const uint32_t count = std::min(kRows, job.end() - first);
  std::array<Move, kRows + 2 * kLanes> moves;
  std::fill_n(&moves[kRows], 2 * kLanes, 0);
  findMoves(job, {job.states + first, count}, PositionAutomaton::start(first == partition.begin), moves.data());

  batch.labels.reserve(batch.labels.size() + kRows + kLanes);
  batch.matches.reserve(batch.matches.size() + kRows);
  Label* labels = batch.labels.data();
  Match* match = batch.matches.end();
  uint32_t labelCount = batch.labels.size();
  uint32_t number = matchNumber;
  for (uint32_t word = 0; word < count; word += 64) {
    uint64_t starts = 0;
#pragma clang loop unroll(full)
    for (uint32_t lane = 0; lane < 64; lane += kLanes)
      starts |= uint64_t{lanesWith<kStarts>(&moves[word + lane])} << lane;
    for (; starts != 0; starts &= starts - 1) {
      const uint32_t start = word + std::countr_zero(starts);
      uint32_t length = 0;
      for (uint32_t more = kLanes; more == kLanes; length += more) {
        const Move* part = &moves[start + length];
        copyHighHalves(part, labels + labelCount + length);
        more = std::countr_one(lanesWith<kContinues>(part + 1));
      }
      *match++ = {first + start, ++length, number++, labelCount, partition};
      labelCount += length;
    }
  }

  // The last match may go on past these rows. In a stream, the first start that is open has to wait, with all after it.
  Match* settled = batch.matches.end();
  const auto isOpen = [&](const Match& each) {
    return job.block.dfa->isOpen(job.states[each.start], PositionAutomaton::start(each.start == partition.begin));
  };
  row = first + count;
  const bool isCut = match != settled && row < partition.end && match[-1].start + match[-1].length == row;
  Match* kept = isCut ? match - 1 : match;
  if (job.mayGrow) kept = std::find_if(settled, kept, isOpen);
  if (kept != match) {
    row = kept->start;
    labelCount = kept->firstLabel;
  }
  matchNumber += kept - settled;
  batch.matches.resize(kept - batch.matches.data());
  batch.labels.resize(labelCount);
  return row > first;
}

}  // namespace rowrex

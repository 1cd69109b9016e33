#include "match/window_pattern.h"

#include <algorithm>

#include "match/matcher.h"
#include "match/measurer.h"

namespace rowrex {

WindowMatches matchInWindow(const MatchClause& clause, WindowSearch search, const Relation& input,
                            std::span<const RowId> bounds, RunContext& context) {
  const bool cutsPartitions = search.rowsFollowing < input.size();
  RowSymbols symbols(clause, input, bounds, context);
  Matcher matcher(clause, input, symbols, cutsPartitions ? Matcher::Mode::Frames : Matcher::Mode::Partitions, context);
  Measurer measurer(clause, input, context);
  MatchBatch batch;
  Buffer<MeasurePoint> points;
  const auto flush = [&] {
    context.spend(batch.labels.size());
    measurer.add(batch, points);
    batch.clear();
    points.clear();
  };
  // Where conditions look back no further than this, a start that lies as far into two frames fares alike in both.
  uint32_t lookBack = 0;
  for (const MatchValue& value : clause.conditionValues)
    lookBack = std::max<int64_t>(lookBack, -int64_t{value.navigation.physicalOffset});

  WindowMatches result{.frames = Buffer<RowRange>(input.size(), RowRange())};
  RowIds matchOfRow(input.size(), kNoRow);
  uint32_t matches = 0;
  for (size_t i = 0; i + 1 < bounds.size(); ++i) {
    const RowRange partition{bounds[i], bounds[i + 1]};
    matcher.enterPartition(partition);
    RowId firstCandidate = matcher.nextCandidate(partition.begin);
    // Starts that have failed, and will again as long as the frames end where the last one did.
    RowRange failed;
    RowId failedFrameEnd = 0;
    for (RowId row = partition.begin; row < partition.end;) {
      const RowRange frame{
          row, static_cast<RowId>(std::min<uint64_t>(uint64_t{row} + search.rowsFollowing + 1, partition.end))};
      const uint32_t firstLabel = batch.labels.size();
      const RowId startsEnd = search.seek ? frame.end : row + 1;
      if (firstCandidate < row) firstCandidate = matcher.nextCandidate(row);
      if (frame.end != std::exchange(failedFrameEnd, frame.end)) failed = {};
      RowId start = firstCandidate;
      while (start < startsEnd) {
        if (start - row >= lookBack && failed.contains(start)) {
          start = failed.end;
        } else if (matcher.match({start, 1, partition, frame}, batch.labels) == Outcome::Found) {
          break;
        } else {
          ++start;
        }
        if (start < startsEnd) start = matcher.nextCandidate(start);
      }
      failed = {row, std::min(start, startsEnd)};
      if (start >= startsEnd) {
        ++row;
        continue;
      }
      const auto labels = batch.add(start, 1, firstLabel, frame);
      points.push_back({static_cast<uint32_t>(batch.matches.size() - 1), batch.matches.back().labelsEnd()});
      result.frames[row] = {start, start + static_cast<uint32_t>(labels.size())};
      matchOfRow[row] = matches++;
      row = labels.empty() || clause.afterMatch.skip == Skip::ToNextRow ? row + 1 : matcher.resumeAfter(start, labels);
      if (batch.isFull()) flush();
    }
  }
  flush();
  result.measures = measurer.finish().select(share(std::move(matchOfRow)));
  return result;
}

}  // namespace rowrex

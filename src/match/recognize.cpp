#include "match/recognize.h"

#include "match/matcher.h"

namespace rowrex {

Recognized recognize(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds,
                     RunContext& context) {
  RowSymbols symbols(clause, input, bounds, context);
  const bool marksEnds = symbols.markPartitionEnds(bounds);
  Matcher matcher(clause, input, symbols, Matcher::Mode::Partitions, context);
  if (marksEnds) matcher.scanAll();
  Output output(clause, input, context);
  MatchLog log{.variables = clause.variables};
  MatchBatch batch;
  const auto flush = [&] {
    output.add(batch);
    if (clause.showsTimeouts) batch.dropTimeouts();
    log.add(batch, input.size());
    batch.clear();
  };
  for (size_t i = 0; i + 1 < bounds.size(); ++i) {
    context.spend(4);
    matcher.enterPartition({bounds[i], bounds[i + 1]});
    for (Matcher::Cursor cursor{bounds[i]}; matcher.findMatches(cursor, batch);) flush();
  }
  flush();
  context.setProgress(input.size(), input.size());
  context.reportProgress();
  return {output.finish(), std::move(log)};
}

}  // namespace rowrex

#include "match/recognize.h"

#include "exec/operators.h"

namespace rowrex {

Relation runRecognize(const plan::Recognize& op, Relation input, Matches& matches, RunContext& context) {
  if (!input.has(kSourceRow)) input.set(kSourceRow, nullptr);
  Segments partitions = arrange(input, op.partitionBy, op.orderBy, context);
  const Relation ordered = input.arranged(partitions);
  Recognized recognized = recognize(op.clause, ordered, partitions.bounds, context);

  std::vector<ColumnId> keyIds;
  for (const Expr* key : op.partitionBy) keyIds.push_back(key->column);
  const Relation keys = ordered.only(keyIds);
  matches.log = std::move(recognized.log);
  matches.log.sourceRows = ordered.sourceRows();
  const Relation matchedKeys = keys.select(share(pickRows(matches.log.starts, matches.log.firstMatches)));
  for (size_t i = 0; i < keyIds.size(); ++i) {
    matches.partitionKeys.push_back({op.partitionNames[i], op.partitionBy[i]->type, matchedKeys.column(keyIds[i])});
  }

  Relation output =
      (op.clause.rowsPerMatch == RowsPerMatch::One ? keys : ordered).select(share(std::move(recognized.rows)));
  output.merge(recognized.measures);
  return output;
}

}  // namespace rowrex

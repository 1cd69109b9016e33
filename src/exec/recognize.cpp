#include "match/recognize.h"

#include "exec/operators.h"
#include "expr/evaluate.h"
#include "expr/logic.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

/// A condition that fails keeps its partition: it is raised where it stands in the query, if a match gets there.
Relation withoutUnwantedPartitions(const plan::Recognize& op, const Relation& input, RunContext& context) {
  ExprBuilder builder(context.host());
  const Expr* unwanted = makeIsDistinct(builder, makeAnd(builder, op.partitionFilter, {}), builder.boolean(true), {});
  Groups partitions = groupRows(evaluate(op.partitionBy, input, context), input.size());
  const ColumnPtr verdicts = evaluate(*makeCall(builder, "try", {unwanted}, {}),
                                      input.select(share(std::move(partitions.firstRows))), context);
  Buffer<uint8_t> kept(verdicts->size());
  for (RowId partition = 0; partition < kept.size(); ++partition)
    kept[partition] = (*verdicts)[partition].isTrue() ? 0 : 1;
  RowIds rows(input.size());
  RowId* next = rows.data();
  for (RowId row = 0; row < input.size(); ++row) {
    *next = row;
    next += kept[partitions.ofRow[row]];
  }
  rows.resize(next - rows.data());
  return rows.size() == input.size() ? input : input.select(share(std::move(rows)));
}

}  // namespace

Relation rowsToSearch(const plan::Recognize& op, Relation input, RunContext& context) {
  if (!input.has(kSourceRow)) input.set(kSourceRow, nullptr);
  if (!op.partitionFilter.empty() && input.size() > 0) return withoutUnwantedPartitions(op, input, context);
  return input;
}

Relation runRecognize(const plan::Recognize& op, Relation input, Matches& matches, RunContext& context) {
  input = rowsToSearch(op, std::move(input), context);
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

  return std::move(recognized).beside(op.clause.rowsPerMatch == RowsPerMatch::One ? keys : ordered);
}

}  // namespace rowrex

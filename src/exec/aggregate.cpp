// GROUP BY.
#include "exec/operators.h"
#include "expr/evaluate.h"

namespace rowrex {

Relation runAggregate(const plan::Aggregate& op, const Relation& input, RunContext& context) {
  std::vector<ColumnPtr> keys;
  for (const Computed& key : op.keys) keys.push_back(evaluate(*key.value, input, context));
  const Groups groups = keys.empty() ? Groups() : groupRows(keys, input.size());
  // Without keys there is one group, even of no rows.
  Relation output(op.keys.empty() ? 1 : groups.count());
  for (size_t i = 0; i < keys.size(); ++i) output.set(op.keys[i].id, share(take(*keys[i], groups.firstRows)));

  std::optional<Segments> segments;
  Relation ordered;
  for (const plan::Aggregate::Output& aggregate : op.aggregates) {
    context.spend(input.size());
    const AccumulatorPtr accumulator = makeAccumulator(aggregate.call, context.host());
    ColumnBuilder results(aggregate.call.type, output.size());
    if (!op.keys.empty() && accumulator->takesGroups()) {
      const VectorSet inputs(aggregate.call.inputs, input, context);
      accumulator->resultsOfGroups(inputs.data(), groups, results);
    } else {
      if (!segments) {
        segments = segmentsOf(groups);
        segments->bounds.resize(output.size() + 1);
        segments->bounds.back() = input.size();
        ordered = input.arranged(*segments);
      }
      const VectorSet inputs(aggregate.call.inputs, ordered, context);
      Arena arena;
      for (uint32_t group = 0; group < output.size(); ++group) {
        context.spend(16 + segments->bounds[group + 1] - segments->bounds[group]);
        accumulator->add(inputs.data(), segments->bounds[group], segments->bounds[group + 1]);
        results.append(accumulator->result(arena));
        accumulator->clear();
        arena.clear();
      }
    }
    output.set(aggregate.id, share(results.finish()));
  }
  return output;
}

}  // namespace rowrex

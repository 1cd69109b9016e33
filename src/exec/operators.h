#pragma once

#include "exec/execute.h"

namespace rowrex {

/// Groups the rows into partitions, in order of first appearance, and sorts each.
Segments arrange(const Relation& input, const Exprs& partitionBy, std::span<const plan::SortKey> orderBy,
                 RunContext& context);

Relation runFilter(const plan::Filter& op, Relation input, RunContext& context);
Relation runProject(const plan::Project& op, Relation input, RunContext& context);

/// The output of one node of a query's plan.
Relation executePart(const plan::Query& query, const plan::Node& node, RunContext& context);

/// The clause's input, with source rows, and without the partitions that the rest of the query would drop.
Relation rowsToSearch(const plan::Recognize& op, Relation input, RunContext& context);

Relation runRecognize(const plan::Recognize& op, Relation input, Matches& matches, RunContext& context);
Relation runAggregate(const plan::Aggregate& op, const Relation& input, RunContext& context);
Relation runWindow(const plan::Window& op, Relation input, RunContext& context);
Relation runJoin(const plan::Join& op, Relation left, Relation right, RunContext& context);

}  // namespace rowrex

#pragma once

#include "core/run_context.h"
#include "match/clause.h"

namespace rowrex {

/// An aggregate over each row's frame. `sliding` says that neither end of a frame ever moves back.
Column aggregateFrames(const AggregateCall& call, const Relation& input, std::span<const RowRange> frames, bool sliding,
                       RunContext& context);

}  // namespace rowrex

#pragma once

#include "plan/plan.h"

namespace rowrex {

/// Turns match conditions into row conditions where the pattern fixes how far back they read. Not for streams, in which
/// a PREV keeps rows for every key.
void useFixedDistances(plan::Query& query);

}  // namespace rowrex

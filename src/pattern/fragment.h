#pragma once

#include "pattern/nfa.h"

namespace rowrex {

/// One step of Thompson's construction: a part of the pattern is complete.
struct Fragment {
  const Pattern* part;
  StateId entry;
  StateId exit;
  /// How many states the NFA had before the part was begun, and has now.
  StateId statesBefore;
  StateId statesAfter;
};

/// Also lists the first so many fragments that have states.
Nfa buildNfa(const Pattern& pattern, std::vector<Fragment>& fragments, size_t mostFragments);

}  // namespace rowrex

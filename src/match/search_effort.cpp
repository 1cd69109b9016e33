#include "match/search_effort.h"

#include "core/text.h"

namespace rowrex {

void SearchEffort::refuse() const {
  limitError(
      "too_much_backtracking", concat("the search gave up after ", budget_, " backtracking steps"), clause_.patternSpan,
      "bound the pattern's loops, add conditions that read only the tested row, or raise `limits.backtrackSteps`");
}

}  // namespace rowrex

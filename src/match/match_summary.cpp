#include "match/match_summary.h"

namespace rowrex {

void MatchSummary::addToTotals(OfVariable& variable, const RowRange& visible) {
  for (Total* total : variable.totals) {
    Total::Figures& figures = total->figures;
    Total::Figures& saved = *saved_.extend(1);
    // Field by field, since a wider move stalls on fields that were only just written.
    saved.sum = figures.sum;
    saved.last = figures.last;
    const DirectTest::Verdict counts = total->add.run(visible);
    saved.count = figures.count;
    if (counts == DirectTest::Verdict::Unknown) isComplete = false;
    if (counts != DirectTest::Verdict::True) continue;
    ++figures.count;
    figures.last = tested;
  }
}

}  // namespace rowrex

#pragma once

#include "core/run_context.h"
#include "match/clause.h"

namespace rowrex {

/// Counts the steps of backtracking. Matching with conditions on the match is NP-hard, so no method is fast on all
/// input, and a budget ends a runaway search.
class SearchEffort {
 public:
  SearchEffort(const MatchClause& clause, uint32_t rows, RunContext& context) : clause_(clause), context_(context) {
    restart(rows);
  }

  /// With as many steps as a table of this size gets.
  void restart(uint32_t rows) {
    steps_ = 0;
    budget_ = context_.limits().backtrackBudget(rows);
  }
  /// Fails if they are too many.
  void spend(uint64_t steps) {
    context_.spend(steps * 4);
    steps_ += steps;
    if (steps_ > budget_) [[unlikely]]
      refuse();
  }

  /// Most attempts are short, and for them a memo of failures would cost more than it saves. So it joins in only after
  /// this many steps of an attempt, which fall while it helps and rise while it does not. The quick search, which has
  /// no memo, gives up there.
  uint64_t patience() const { return patience_; }
  static constexpr uint64_t kUsualPatience = 64;
  void endAttempt(uint64_t steps, bool memoHasHelped) {
    if (memoHasHelped) {
      patience_ = 0;
    } else if (steps > std::max(patience_, kUsualPatience)) {
      patience_ = std::max(patience_ * 2, kUsualPatience);
    } else {
      patience_ = std::max(patience_ - patience_ / 1024, std::min(patience_ + 1, kUsualPatience));
    }
  }

 private:
  [[noreturn]] void refuse() const;

  const MatchClause& clause_;
  RunContext& context_;
  uint64_t steps_ = 0;
  uint64_t budget_ = 0;
  uint64_t patience_ = kUsualPatience;
};

}  // namespace rowrex

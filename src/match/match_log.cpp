#include "match/match_log.h"

#include "core/limits.h"

namespace rowrex {

void MatchLog::add(const MatchBatch& batch) {
  static_assert(kMaxPatternVariables <= 1 << kRunShift);
  constexpr size_t kLongestRun = UINT32_MAX >> kRunShift;
  for (const Match& match : batch.matches) {
    if (match.number == 1) firstMatches.push_back(starts.size());
    starts.push_back(match.start);
    lengths.push_back(match.length);
  }
  for (size_t begin = 0; begin < batch.labels.size(); begin += kLongestRun) {
    const auto labels = std::span(batch.labels).subspan(begin, std::min(kLongestRun, batch.labels.size() - begin));
    // Without a branch, since where a run ends cannot be predicted.
    uint32_t* run = runs.extend(labels.size());
    uint32_t variable = labels[0].variable();
    uint32_t length = 0;
    for (const Label label : labels) {
      const uint32_t continues = label.variable() == variable ? 1 : 0;
      variable = label.variable();
      run += 1 - continues;
      length = length * continues + 1;
      *run = length << kRunShift | variable;
    }
    runs.resize(run + 1 - runs.data());
  }
}

}  // namespace rowrex

#include "match/match_log.h"

#include <algorithm>

namespace rowrex {
namespace {

template <class T>
Buffer<char> narrowed(std::span<const T> values) {
  Buffer<char> bytes(values.size());
  char* __restrict next = bytes.data();
  T merged = 0;
  for (const T value : values) {
    merged |= value;
    *next++ = static_cast<char>(value);
  }
  if (merged > UINT8_MAX) bytes.clear();
  return bytes;
}

}  // namespace

Buffer<char> asBytes(std::span<const uint16_t> values) { return narrowed(values); }
Buffer<char> asBytes(std::span<const uint32_t> values) { return narrowed(values); }

void MatchLog::add(const MatchBatch& batch, uint32_t inputRows) {
  constexpr size_t kLongMatch = 64;
  constexpr uint64_t kSpareLabels = 20'000'000;
  if (overflowed) return;
  if (labels.size() > kSpareLabels + uint64_t{inputRows} * 4) {
    *this = {.overflowed = true};
    return;
  }
  const uint32_t before = starts.size();
  RowId* start = starts.extend(batch.matches.size());
  uint32_t* length = lengths.extend(batch.matches.size());
  for (uint32_t i = 0; i < batch.matches.size(); ++i) {
    const Match& match = batch.matches[i];
    if (match.number == 1) firstMatches.push_back(before + i);
    start[i] = match.start;
    length[i] = match.length;
  }
  // Looking for repeats is slower than copying. It is for long matches, which can overlap into far more labels than
  // rows.
  if (batch.labels.size() <= batch.matches.size() * kLongMatch) {
    std::ranges::transform(batch.labels, labels.extend(batch.labels.size()), &Label::variable);
    return;
  }
  for (const Label* next = batch.labels.begin(); next != batch.labels.end();) {
    const VariableId variable = next++->variable();
    const Label* repeats = next;
    next = std::find_if(next, next + std::min<size_t>(batch.labels.end() - next, kRepeat - 1),
                        [=](Label label) { return label.variable() != variable; });
    labels.push_back(variable);
    if (next != repeats) labels.push_back(kRepeat | (next - repeats));
  }
}

}  // namespace rowrex

// The loops have no early exit, so that they are vectorised.
#include "value_survey.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rowrex::wasm {
namespace {

template <class Number, class Stored>
bool falls(std::span<const Stored> values, size_t begin) {
  Stored found = 0;
  for (size_t i = std::max<size_t>(begin, 1); i < values.size(); ++i)
    found |= std::bit_cast<Number>(values[i - 1]) <= std::bit_cast<Number>(values[i]) ? 0 : -1;
  return found != 0;
}

}  // namespace

void ValueSurvey::addIntegers(std::span<const int32_t> values) {
  const size_t begin = std::exchange(seen_, values.size());
  hasFallen_ = hasFallen_ || falls<int32_t>(values, begin);
}

void ValueSurvey::addDoubles(std::span<const Cell> values) {
  const size_t begin = std::exchange(seen_, values.size());
  hasFallen_ = hasFallen_ || falls<double>(values, begin);
  if (!hasFallen_ && values.size() > 1) return;  // NaN falls from any neighbour
  Cell found = 0;
  for (const Cell cell : values.subspan(begin)) found |= std::isnan(std::bit_cast<double>(cell)) ? -1 : 0;
  hasNaN_ = hasNaN_ || found != 0;
}

void ValueSurvey::addPicks(std::span<int32_t> values) {
  uint32_t greatest = greatestPick_;
  for (int32_t& value : values.subspan(std::exchange(seen_, values.size()))) {
    const auto pick = static_cast<uint32_t>(value);
    greatest = std::max(greatest, pick);
    value = static_cast<int32_t>(pick + 1);
  }
  greatestPick_ = greatest;
}

}  // namespace rowrex::wasm

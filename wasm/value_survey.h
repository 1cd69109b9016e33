#pragma once

// What has to be found out about every value that comes in. JavaScript has it done for each block that it writes,
// while that is in the processor's cache, so that a column costs little more than its copy.

#include <cstdint>
#include <span>

#include "core/value.h"

namespace rowrex::wasm {

/// Each method takes all values that have been written so far, and looks at those that are new.
class ValueSurvey {
 public:
  void addIntegers(std::span<const int32_t> values);
  void addDoubles(std::span<const Cell> values);
  /// Also adds one to each, which makes it the code of a text in a dictionary without repeats.
  void addPicks(std::span<int32_t> values);

  /// Of integers or doubles.
  bool isAscending() const { return seen_ > 0 && !hasFallen_; }
  bool hasNaN() const { return hasNaN_; }
  bool hasPickFrom(uint32_t end) const { return seen_ > 0 && greatestPick_ >= end; }

 private:
  uint32_t seen_ = 0;
  bool hasFallen_ = false;
  bool hasNaN_ = false;
  uint32_t greatestPick_ = 0;
};

}  // namespace rowrex::wasm

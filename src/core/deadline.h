#pragma once

// `timeoutMs`. Any loop may turn out to be the long one, down to that over one text, so the deadline is not passed
// around: whatever runs while it exists is held to it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace rowrex {

/// Starts the time, and stands in for any other deadline until it is destroyed.
class Deadline {
 public:
  /// Without a timeout, it shields work that must not stop halfway.
  explicit Deadline(std::optional<double> timeoutMs = std::nullopt);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

  /// Reports work, in units of some nanoseconds, and now and then checks the time.
  static void spend(size_t work) {
    unchecked_ += work;
    if (unchecked_ >= kWorkBetweenChecks) check();
  }
  /// Throws the error `timeout` if the time is over.
  static void check();
  /// Infinite without a timeout.
  static double millisecondsLeft();

  static constexpr size_t kWorkBetweenChecks = 1 << 15;

 private:
  static inline size_t unchecked_ = 0;

  const Deadline* outer_;
  std::optional<double> timeoutMs_;
  double startedMs_ = 0;
};

/// Calls `action(begin, end)` on slices of `[0, count)`, and reports each, which keeps the check out of an inner loop.
template <class Action>
void inTimedSlices(size_t count, Action action) {
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    end = begin + std::min(count - begin, Deadline::kWorkBetweenChecks);
    Deadline::spend(end - begin);
    action(begin, end);
  }
}

}  // namespace rowrex

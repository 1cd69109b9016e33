#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "core/host.h"
#include "core/limits.h"

namespace rowrex {

struct RunOptions {
  Limits limits;
  std::optional<double> timeoutMs;
  /// What `now()` gives, in place of the clock.
  std::optional<int64_t> now;
  /// Told how many rows of a clause's input the search has passed, and how many there are.
  std::function<void(uint32_t rowsDone, uint32_t rowsTotal)> onProgress;
};

/// What all stages of one query share. Long loops report their work to it, so that it can stop them in time.
class RunContext : private Host {
 public:
  RunContext(Host& host, RunOptions options) : host_(host), options_(std::move(options)) {}

  /// Calls through this count as work.
  Host& host() { return *this; }
  const Limits& limits() const { return options_.limits; }
  std::optional<int64_t> now() const { return options_.now; }

  /// One unit of work takes some nanoseconds.
  void spend(uint64_t work) {
    unchecked_ += work;
    if (unchecked_ >= kWorkBetweenChecks) check();
  }

  void setProgress(uint32_t rowsDone, uint32_t rowsTotal) {
    rowsDone_ = rowsDone;
    rowsTotal_ = rowsTotal;
  }
  void reportProgress();

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr uint64_t kWorkBetweenChecks = 1 << 15;

  Value call(const Request& request, Arena& arena) override;
  double elapsedMs() const;
  void check();

  Host& host_;
  RunOptions options_;
  Clock::time_point started_ = options_.onProgress ? Clock::now() : Clock::time_point();
  uint64_t unchecked_ = 0;
  uint32_t rowsDone_ = 0;
  uint32_t rowsTotal_ = 0;
  double lastReportMs_ = 0;
};

}  // namespace rowrex

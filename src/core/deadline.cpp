#include "core/deadline.h"

#include <chrono>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "core/number.h"
#include "core/text.h"

namespace rowrex {
namespace {

const Deadline* current = nullptr;

double nowMs() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Deadline::Deadline(std::optional<double> timeoutMs) : outer_(std::exchange(current, this)), timeoutMs_(timeoutMs) {
  if (timeoutMs) startedMs_ = nowMs();
}

Deadline::~Deadline() { current = outer_; }

double Deadline::millisecondsLeft() {
  return current != nullptr && current->timeoutMs_ ? *current->timeoutMs_ - (nowMs() - current->startedMs_) : HUGE_VAL;
}

void Deadline::check() {
  unchecked_ = 0;
  if (millisecondsLeft() >= 0) return;
  limitError("timeout", concat("the query ran longer than its `timeoutMs` of ", formatReal(*current->timeoutMs_)));
}

}  // namespace rowrex

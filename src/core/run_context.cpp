#include "core/run_context.h"

#include "core/deadline.h"

namespace rowrex {

Value RunContext::call(const Request& request, Arena& arena) {
  spend(kWorkBetweenChecks / 8);  // there is no telling how long it takes
  if (request.callee != Callee::BuiltIn) {
    const Deadline none;  // a user's function may use the engine for something else
    return host_.call(request, arena);
  }
  const Value result = host_.call(request, arena);
  // The host gives up when the time is over, and `try` must not take that for a bad argument.
  if (result.isFailed()) Deadline::check();
  return result;
}

double RunContext::elapsedMs() const {
  return std::chrono::duration<double, std::milli>(Clock::now() - started_).count();
}

void RunContext::reportProgress() {
  if (!options_.onProgress || rowsTotal_ == 0) return;
  lastReportMs_ = elapsedMs();
  options_.onProgress(rowsDone_, rowsTotal_);
}

void RunContext::check() {
  constexpr double kReportEveryMs = 50;
  unchecked_ = 0;
  Deadline::check();
  if (options_.onProgress && elapsedMs() - lastReportMs_ >= kReportEveryMs) reportProgress();
}

}  // namespace rowrex

#include "core/run_context.h"

#include "core/number.h"
#include "core/text.h"

namespace rowrex {

Value RunContext::call(const Request& request, Arena& arena) {
  spend(kWorkBetweenChecks / 8);  // there is no telling how long it takes
  return host_.call(request, arena);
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
  if (options_.timeoutMs && elapsedMs() > *options_.timeoutMs) {
    limitError("timeout", concat("the query ran longer than its `timeoutMs` of ", formatReal(*options_.timeoutMs)));
  }
  if (options_.onProgress && elapsedMs() - lastReportMs_ >= kReportEveryMs) reportProgress();
}

}  // namespace rowrex

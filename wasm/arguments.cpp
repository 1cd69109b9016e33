#include "arguments.h"

#include <cmath>

#include "core/calendar.h"

namespace rowrex::wasm {

std::vector<std::string> stringsOf(const val& array) { return emscripten::vecFromJSArray<std::string>(array); }

QueryText queryTextOf(uintptr_t message) {
  Message sent(message);
  QueryText result(std::move(sent.texts[0]), sent.flag ? Language::Hamelin : Language::Sql);
  result.timeColumn = std::move(sent.texts[1]);
  return result;
}

RunOptions runOptionsOf(const val& options) {
  RunOptions result;
  if (options.isUndefined()) return result;
  const auto read = [&](const char* name, uint64_t& limit) {
    if (const val value = options[key(name)]; value.isNumber())
      limit = static_cast<uint64_t>(std::min(value.as<double>(), 0x1p62));
  };
  read("dfaCacheBytes", result.limits.dfaCacheBytes);
  read("backtrackSteps", result.limits.backtrackSteps);
  read("outputRows", result.limits.outputRows);
  if (const val timeout = options[key("timeoutMs")]; timeout.isNumber()) result.timeoutMs = timeout.as<double>();
  if (const val now = options[key("now")]; now.isNumber())
    result.now = static_cast<int64_t>(std::floor(now.as<double>())) * kMillisecond;
  if (val report = options[key("onProgress")]; !report.isUndefined()) {
    result.onProgress = [report = std::move(report)](uint32_t done, uint32_t total) { orRaise(report(done, total)); };
  }
  return result;
}

}  // namespace rowrex::wasm

// libFuzzer's entry points. `--target=NAME` picks what they drive.
#include <cstdio>
#include <map>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "engine.h"
#include "targets.h"

namespace rowrex::fuzz {
namespace {

void (*target)(std::string_view) = nullptr;

/// JavaScript hands the core nothing else.
bool isUtf8(std::string_view text) {
  using Handler = nlohmann::json::error_handler_t;
  const nlohmann::json string(text);
  return isAscii(text) || string.dump(-1, ' ', false, Handler::ignore) == string.dump(-1, ' ', false, Handler::replace);
}

}  // namespace

void require(bool holds, std::string_view claim) {
  if (holds) return;
  std::fputs(concat("It is not true that ", claim, "\n").c_str(), stderr);
  std::abort();
}

bool attempt(std::string_view text, const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    const Span span = error.diagnostic.span;
    require(!span.known() || (span.begin <= span.end && static_cast<size_t>(span.end) <= countCodePoints(text) + 1),
            concat("the place of `", error.what(), "` lies in the text"));
    require(describe(error, text)["code"] != "internal_error", concat("`", error.what(), "` is the caller's fault"));
    return false;
  }
}

}  // namespace rowrex::fuzz

using namespace rowrex::fuzz;

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::map<std::string_view, decltype(target)> targets{{"--target=sql", parseSql},
                                                             {"--target=hamelin", parseHamelin},
                                                             {"--target=filter", translateFilter},
                                                             {"--target=time", readTime},
                                                             {"--target=run", runQuery}};
  for (const char* argument : std::span(*arguments, *count)) {
    if (targets.contains(argument)) target = targets.at(argument);
  }
  require(target != nullptr, "`--target=` names a target");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (!isUtf8({data, size})) return -1;
  target({data, size});
  return 0;
}

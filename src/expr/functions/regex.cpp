// Regular expressions on text, which the host runs.
#include "expr/functions/support.h"

namespace rowrex {
namespace {

Value inHost(const Call& call) {
  const Value result = callHost(call, call.expr.name);
  if (!result.isFailed()) return result;
  // The host reports an exception, as it would for a user's function. Here it means a bad argument.
  constexpr std::string_view kBeforeReason = "Error: ";
  try {
    result.raise();
  } catch (const Error& error) {
    const std::string_view message = error.diagnostic.message;
    const size_t found = message.find(kBeforeReason);
    return found == std::string_view::npos ? result : invalid(call, message.substr(found + kBeforeReason.size()));
  }
}

constexpr auto kFunctions = std::to_array<Function>({
    {"regexp_like(text: varchar, pattern: varchar) -> boolean",
     "Whether the pattern matches anywhere in the text.",
     {inHost}},
    {"regexp_extract(text: varchar, pattern: varchar, group?: bigint) -> varchar",
     "The first match, or one of its groups, or NULL.",
     {inHost}},
    {"regexp_substr(text: varchar, pattern: varchar) -> varchar", "The first match, or NULL.", {inHost}},
    {"regexp_extract_all(text: varchar, pattern: varchar, group?: bigint) -> array(varchar)",
     "All matches, or one group of each.",
     {inHost}},
    {"regexp_replace(text: varchar, pattern: varchar, replacement?: varchar) -> varchar",
     "Replaces or removes every match; `$1` and `${name}` stand for groups, and `\\$` for a dollar sign.",
     {inHost}},
    {"regexp_split(text: varchar, pattern: varchar) -> array(varchar)", "The parts between the matches.", {inHost}},
    {"regexp_count(text: varchar, pattern: varchar) -> bigint", "The number of matches.", {inHost}},
    {"regexp_position(text: varchar, pattern: varchar, start?: bigint, occurrence?: bigint) -> bigint",
     "Where a match begins, at or after `start`, or -1.",
     {inHost}},
});

constexpr auto kAliases = std::to_array<Alias>({{"regexp_contains", "regexp_like"}});

}  // namespace

void addRegexFunctions(Registry& registry) { registry.add("Regular expressions", kFunctions, kAliases); }

}  // namespace rowrex

// Lists the registry, for scripts/function-reference.mjs.
#include <emscripten/bind.h>

#include "core/text.h"
#include "expr/registry.h"

namespace rowrex::wasm {
namespace {

/// A line for each overload: its section, signature, description and aliases, with tabs between them.
std::string listFunctions() {
  const Registry& registry = Registry::builtIn();
  std::string lines;
  for (const auto& [name, entry] : registry.entries()) {
    std::vector<std::string> aliases;
    for (const auto& [alias, meaning] : registry.aliases()) {
      if (meaning == name) aliases.emplace_back(alias);
    }
    for (const Function* function : entry.functions)
      lines += concat(entry.section, "\t", function->signature, "\t", function->description, "\t", joined(aliases, " "),
                      "\n");
  }
  return lines;
}

}  // namespace

EMSCRIPTEN_BINDINGS(reference) { emscripten::function("listFunctions", &listFunctions); }

}  // namespace rowrex::wasm

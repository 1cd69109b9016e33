#include "expr/registry.h"

#include "expr/casts.h"

namespace rowrex {

const Registry& Registry::builtIn() {
  static const Registry kRegistry = [] {
    Registry registry;
    addOperators(registry);
    addConditionalFunctions(registry);
    addNumberFunctions(registry);
    addBitFunctions(registry);
    addTextFunctions(registry);
    addTextSearchFunctions(registry);
    addRegexFunctions(registry);
    addTimeFunctions(registry);
    addTimeFieldFunctions(registry);
    addTimeFormatFunctions(registry);
    addArrayFunctions(registry);
    addArraySearchFunctions(registry);
    addBasicAggregates(registry);
    addListAggregates(registry);
    addStatisticalAggregates(registry);
    addPercentileAggregates(registry);
    return registry;
  }();
  return kRegistry;
}

void Registry::add(std::string_view section, std::span<const Function> functions, std::span<const Alias> aliases) {
  for (const auto& [alias, name] : aliases) aliases_[alias] = name;
  for (const Function& function : functions) {
    const Signature& signature = signatures_.emplace_back(function.signature);
    Entry& entry = entries_[signature.name()];
    if (entry.section.empty()) entry.section = section;
    entry.functions.push_back(&function);
    entry.signatures.push_back(&signature);
  }
}

const Registry::Entry* Registry::find(std::string_view name) const {
  if (const auto alias = aliases_.find(name); alias != aliases_.end()) name = alias->second;
  const auto found = entries_.find(name);
  return found != entries_.end() ? &found->second : nullptr;
}

const Expr* makeCall(ExprBuilder& builder, const Registry::Entry& entry, Exprs arguments, Span span) {
  const std::string_view name = entry.signatures[0]->name();
  const Resolution resolution = resolveOverload(builder, name, entry.signatures, arguments, span);
  const Function& function = *entry.functions[resolution.overload];
  if (function.expand == nullptr)
    return builder.call(name, function.body, resolution.resultType, std::move(arguments), span);
  // FLOOR of a bigint expands to its argument, but FLOOR of an untyped column must not pass for that column.
  for (const Expr*& argument : arguments) {
    if (argument->isCall(kAssumeType)) argument = castTo(builder, argument->arguments[0], argument->type, span);
  }
  return function.expand(builder, std::move(arguments), span);
}

const Expr* makeCall(ExprBuilder& builder, std::string_view name, Exprs arguments, Span span) {
  return makeCall(builder, *Registry::builtIn().find(name), std::move(arguments), span);
}

}  // namespace rowrex

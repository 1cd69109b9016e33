#include "expr/signature.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/text.h"
#include "expr/casts.h"

namespace rowrex {
namespace {

[[noreturn]] void refuseArguments(std::string_view name, std::span<const Signature* const> overloads,
                                  const Exprs& arguments, Span span) {
  std::vector<std::string> types;
  for (const Expr* argument : arguments) types.push_back(argument->type.name());
  if (!isAsciiLetter(name[0])) {
    const bool anyTime = std::ranges::any_of(arguments, [](const Expr* argument) { return argument->type.isTime(); });
    const bool anyText =
        std::ranges::any_of(arguments, [](const Expr* argument) { return argument->type == Kind::Varchar; });
    std::string advice = "convert a value with CAST";
    if (anyText && name == "+") advice = "join texts with `concat`, or convert one with CAST";
    if (anyTime) advice = "move a time by an interval, such as INTERVAL '1' DAY";
    compileError("type_mismatch", concat("cannot apply `", name, "` to ", joined(types, " and ")), span, advice);
  }
  std::vector<std::string> forms;
  for (const Signature* overload : overloads)
    forms.emplace_back(overload->text().substr(0, overload->text().find(" ->")));
  compileError("type_mismatch", concat("`", name, "` does not take (", joined(types, ", "), ")"), span,
               concat("use ", joined(forms, " or ")));
}

}  // namespace

Signature::Signature(std::string_view text) : text_(text) {
  const size_t arrow = text.find(") -> ");
  result_ = readSlot(text.substr(arrow + 5));
  std::string_view rest = text.substr(name().size() + 1, arrow - name().size() - 1);
  while (!rest.empty()) {
    std::string_view parameter = rest.substr(0, rest.find(", "));
    rest.remove_prefix(std::min(rest.size(), parameter.size() + 2));
    variadic_ = parameter.ends_with("...");
    if (variadic_) parameter.remove_suffix(3);
    if (parameter.find('?') == std::string_view::npos) ++required_;
    const size_t colon = parameter.find(": ");
    parameters_.push_back(readSlot(colon == std::string_view::npos ? parameter : parameter.substr(colon + 2)));
  }
}

Signature::Slot Signature::readSlot(std::string_view text) {
  if (text == "any") return {.isAny = true};
  if (text == "T" || text == "U") return {.variable = text[0] - 'T'};
  if (text == "array(T)") return {.variable = 0, .depth = 1};
  if (text == "array(array(T))") return {.variable = 0, .depth = 2};
  if (const auto type = typeNamed(text)) return {.type = *type};
  throw std::logic_error(concat("a signature names the unknown type ", text));
}

std::optional<Type> Signature::solve(int variable, const Exprs& arguments) const {
  Exprs plain;
  std::optional<Type> type = Type(Kind::Null);
  for (size_t i = 0; i < arguments.size() && type; ++i) {
    if (slotOf(i).variable != variable) continue;
    if (slotOf(i).depth > 0) {
      const Type element = arguments[i]->type.element();
      type = commonType(*type, slotOf(i).depth > 1 ? element.element() : element);
    } else {
      plain.push_back(arguments[i]);
    }
  }
  const auto ofPlain = unifiedType(plain);
  return type && ofPlain ? commonType(*type, *ofPlain) : std::nullopt;
}

std::optional<Signature::Fit> Signature::fit(const Exprs& arguments) const {
  if (arguments.size() < required_ || (arguments.size() > parameters_.size() && !variadic_)) return std::nullopt;
  const auto first = solve(0, arguments);
  const auto second = solve(1, arguments);
  if (!first || !second) return std::nullopt;
  const auto typeOf = [variables = std::array{*first, *second}](const Slot& slot) {
    if (slot.variable < 0) return slot.type;
    Type type = variables[slot.variable];
    for (int level = 0; level < slot.depth; ++level) type = type.array();
    return type;
  };
  Fit fit{.resultType = typeOf(result_)};
  for (size_t i = 0; i < arguments.size(); ++i) {
    fit.argumentTypes.push_back(slotOf(i).isAny ? arguments[i]->type : typeOf(slotOf(i)));
    const auto cost = coercionCost(*arguments[i], fit.argumentTypes.back());
    if (!cost) return std::nullopt;
    fit.cost += *cost;
  }
  return fit;
}

Resolution resolveOverload(ExprBuilder& builder, std::string_view name, std::span<const Signature* const> overloads,
                           Exprs& arguments, Span span) {
  const bool anyUntyped =
      std::ranges::any_of(arguments, [](const Expr* argument) { return argument->type == Kind::Null; });
  std::optional<Signature::Fit> best;
  Resolution resolution;
  bool undecided = false;
  for (size_t i = 0; i < overloads.size(); ++i) {
    auto fit = overloads[i]->fit(arguments);
    if (!fit) continue;
    // A column without values could have been of any type, so its result must fit anywhere too.
    undecided = undecided || (anyUntyped && best && best->resultType != fit->resultType);
    if (best && best->cost <= fit->cost) continue;
    resolution = {i, fit->resultType};
    best = std::move(fit);
    if (best->cost == 0 && !anyUntyped) break;
  }
  if (!best) refuseArguments(name, overloads, arguments, span);
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = coerce(builder, arguments[i], best->argumentTypes[i]);
  if (undecided) resolution.resultType = Kind::Null;
  return resolution;
}

}  // namespace rowrex

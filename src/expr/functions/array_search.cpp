// Searching and sorting arrays, and arrays as sets.
#include <algorithm>
#include <cmath>

#include "core/merge_sort.h"
#include "expr/functions/support.h"

namespace rowrex {
namespace {

using Set = ankerl::unordered_dense::set<Value, ValueHash, ValueEqual>;

Type elementType(const Call& call) { return call.type(0).element(); }
bool hasNull(Value array) { return std::ranges::any_of(array.elements(), &Value::isNull); }
bool isNan(Type type, Value value) { return type == Kind::Double && std::isnan(value.real()); }

/// As `=` has it, where NaN equals nothing.
bool isSought(const Call& call, Value element) {
  return compareValues(elementType(call), element, call[1]) == 0 && !isNan(elementType(call), element);
}

Value position(const Call& call) {
  const auto elements = call[0].elements();
  const auto found = std::ranges::find_if(elements, [&](Value element) { return isSought(call, element); });
  return Value::ofInteger(found == elements.end() ? 0 : found - elements.begin() + 1);
}

Value contains(const Call& call) {
  const bool found = position(call).integer() > 0;
  return found || !hasNull(call[0]) ? Value::ofBoolean(found) : Value();
}

Value without(const Call& call) {
  std::vector<Value> kept;
  for (const Value element : call[0].elements()) {
    if (!isSought(call, element)) kept.push_back(element);
  }
  return call.array(kept);
}

template <int kSign>
Value extreme(const Call& call) {
  const Type type = elementType(call);
  Value best;
  for (const Value element : call[0].elements()) {
    if (element.isNull()) return {};
    if (best.isNull() || beats(type, element, best, kSign)) best = element;
  }
  return best;
}

Value sorted(const Call& call) {
  std::vector<Value> elements(call[0].elements().begin(), call[0].elements().end());
  mergeSort(elements, ValueLess{elementType(call)});
  return call.array(elements);
}

/// The distinct elements of arguments [begin, end), which the set keeps in order of first appearance.
Set setOf(const Call& call, size_t begin, size_t end) {
  Set set(0, {elementType(call)}, {elementType(call)});
  for (size_t i = begin; i < end; ++i) {
    for (const Value element : call[i].elements()) set.insert(element);
  }
  return set;
}

Value distinct(const Call& call) { return call.array(setOf(call, 0, call.size()).values()); }

std::vector<Value> sifted(const Call& call, bool inSecond) {
  const Set second = setOf(call, 1, 2);
  std::vector<Value> elements = setOf(call, 0, 1).extract();
  std::erase_if(elements, [&](Value element) { return second.contains(element) != inSecond; });
  return elements;
}

Value intersection(const Call& call) { return call.array(sifted(call, true)); }
Value difference(const Call& call) { return call.array(sifted(call, false)); }

Value overlap(const Call& call) {
  if (call[0].elements().empty() || call[1].elements().empty()) return Value::ofBoolean(false);
  const bool found = std::ranges::any_of(sifted(call, true), &Value::isValid);
  return found || !(hasNull(call[0]) || hasNull(call[1])) ? Value::ofBoolean(found) : Value();
}

constexpr auto kFunctions = std::to_array<Function>({
    {"contains(array: array(T), element: T) -> boolean",
     "With an array, whether it holds the element, or NULL if only a NULL in it might be that.",
     {contains}},
    {"array_position(array: array(T), element: T) -> bigint", "Where the element first occurs, or 0.", {position}},
    {"array_remove(array: array(T), element: T) -> array(T)", "Without any occurrence of the element.", {without}},
    {"array_min(array: array(T)) -> T", "The smallest element, or NULL if any is NULL.", {extreme<-1>}},
    {"array_max(array: array(T)) -> T", "The largest element, or NULL if any is NULL.", {extreme<1>}},
    {"array_sort(array: array(T)) -> array(T)", "In ascending order, with NULLs last.", {sorted}},
    {"array_distinct(array: array(T)) -> array(T)", "The first occurrence of each element.", {distinct}},
    {"array_union(a: array(T), b: array(T)) -> array(T)", "The distinct elements of both.", {distinct}},
    {"array_intersect(a: array(T), b: array(T)) -> array(T)",
     "The distinct elements of `a` that are in `b`.",
     {intersection}},
    {"array_except(a: array(T), b: array(T)) -> array(T)",
     "The distinct elements of `a` that are not in `b`.",
     {difference}},
    {"arrays_overlap(a: array(T), b: array(T)) -> boolean",
     "Whether they share an element, or NULL if only a NULL might be one.",
     {overlap}},
});

}  // namespace

void addArraySearchFunctions(Registry& registry) { registry.add("Arrays", kFunctions); }

}  // namespace rowrex

// Making arrays and taking them apart.
#include <algorithm>

#include "core/limits.h"
#include "core/number.h"
#include "expr/functions/arithmetic.h"
#include "expr/functions/support.h"

namespace rowrex {
namespace {

/// For arrays that are made out of nothing, perhaps once for every row.
constexpr int64_t kMaxGenerated = 10'000;
constexpr std::string_view kCountsFromOne = "an array's elements count from 1";

Value makeArray(const Call& call) { return call.array(argumentsOf(call)); }
Value cardinality(const Call& call) { return Value::ofInteger(std::ssize(call[0].elements())); }

/// The elements from a position on, which counts from the end if it is negative. None if it lies outside.
std::span<const Value> elementsFrom(Value array, int64_t position) {
  const auto elements = array.elements();
  if (magnitudeOf(position) > elements.size()) return {};
  return position < 0 ? elements.last(-position) : elements.subspan(position - 1);
}

Value elementAt(const Call& call) {
  if (call[1].integer() == 0) return invalid(call, kCountsFromOne);
  const auto rest = elementsFrom(call[0], call[1].integer());
  return rest.empty() ? Value() : rest.front();
}

Value subscript(const Call& call) {
  const auto elements = call[0].elements();
  const int64_t position = call[1].integer();
  if (position > 0 && position <= std::ssize(elements)) return elements[position - 1];
  return call.fail(
      "invalid_argument", concat("an array of length ", elements.size(), " has no element ", position),
      std::string(position == 0 ? kCountsFromOne
                                : "`element_at` gives NULL instead, and counts negative positions from the end"));
}

Value slice(const Call& call) {
  if (call[1].integer() == 0) return invalid(call, kCountsFromOne);
  if (call[2].integer() < 0) return invalid(call, "the length must not be negative");
  const auto rest = elementsFrom(call[0], call[1].integer());
  return call.array(rest.first(std::min<int64_t>(call[2].integer(), std::ssize(rest))));
}

Value trimArray(const Call& call) {
  const auto elements = call[0].elements();
  const int64_t count = call[1].integer();
  if (count < 0 || count > std::ssize(elements))
    return invalid(call, concat("cannot drop ", count, " of ", elements.size(), " elements"));
  return call.array(elements.first(elements.size() - count));
}

Value reverse(const Call& call) {
  const auto elements = call[0].elements();
  return call.array(std::vector(elements.rbegin(), elements.rend()));
}

Value chained(const Call& call, std::span<const Value> arrays) {
  std::vector<Value> elements;
  for (const Value array : arrays) {
    if (array.isNull()) continue;
    checkValueSize(elements.size() * sizeof(Value) + array.elements().size_bytes());
    for (const Value element : array.elements()) elements.push_back(element);
  }
  return call.array(elements);
}

Value flatten(const Call& call) { return chained(call, call[0].elements()); }

/// Each argument is an array or one element.
Value concatArrays(const Call& call) {
  std::vector<Value> arrays = argumentsOf(call);
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (call.type(i) != call.expr.type) arrays[i] = call.array({&call[i], 1});
  }
  return chained(call, arrays);
}

Value arrayJoin(const Call& call) {
  return joinValues(call, call.type(0).element(), call[0].elements(), call[1], call.size() > 2 ? call[2] : Value());
}

/// What a value takes once it is copied, when its elements no longer share what they point to.
uint64_t deepSize(Type type, Value value) {
  uint64_t bytes = sizeof(Value);
  if (value.isNull() || !type.isIndirect()) return bytes;
  if (type == Kind::Varchar) return bytes + value.text().size();
  for (const Value element : value.elements()) bytes += deepSize(type.element(), element);
  return bytes;
}

Value repeat(const Call& call) {
  if (call[1].isNull()) return {};
  const int64_t count = call[1].integer();
  if (count < 0 || count > kMaxGenerated) return invalid(call, concat("the count must be from 0 to ", kMaxGenerated));
  checkValueSize(count * deepSize(call.type(0), call[0]));
  return call.array(std::vector(count, call[0]));
}

Value sequence(const Call& call) {
  const int64_t start = call[0].cell;
  const int64_t stop = call[1].cell;
  const bool isDate = call.type(0) == Kind::Date;
  const bool inMonths = call.size() > 2 && call.type(2) == Kind::Months;
  const int64_t step = call.size() > 2 ? call[2].cell : (start <= stop ? 1 : -1) * (isDate ? kDay : 1);
  if (step == 0 || (step > 0 ? start > stop : start < stop))
    return invalid(call, "the step must lead from the start to the stop");
  if (isDate && !inMonths && step % kDay != 0) return invalid(call, "a date moves by whole days only");
  std::vector<Value> elements;
  // Months are added to the start, so that a short month does not pull the later ones back.
  Checked<int64_t> next{start, false};
  while (!next.failed && (step > 0 ? next.value <= stop : next.value >= stop)) {
    if (std::ssize(elements) == kMaxGenerated)
      return invalid(call, concat("a sequence has at most ", kMaxGenerated, " elements"));
    elements.push_back(Value::ofInteger(next.value));
    next = inMonths ? monthsLater(start, step * std::ssize(elements)) : addIntegers(next.value, step);
  }
  return call.array(elements);
}

constexpr auto kOperators = std::to_array<Function>({
    {"array(values?: T...) -> array(T)", "", {makeArray, Body::Sees::Nulls}},
    {"[](array(T), bigint) -> T", "", {subscript}},
    {"||(array(T), array(T)) -> array(T)", "", {concatArrays}},
    {"||(array(T), T) -> array(T)", "", {concatArrays}},
    {"||(T, array(T)) -> array(T)", "", {concatArrays}},
});

constexpr auto kFunctions = std::to_array<Function>({
    {"cardinality(array: array(T)) -> bigint", "The number of elements.", {cardinality}},
    {"element_at(array: array(T), position: bigint) -> T",
     "The element at a position, which counts from the end if it is negative, or NULL if there is none.",
     {elementAt}},
    {"slice(array: array(T), start: bigint, length: bigint) -> array(T)",
     "The elements from `start`, which counts from the end if it is negative.",
     {slice}},
    {"trim_array(array: array(T), count: bigint) -> array(T)", "Without the last `count` elements.", {trimArray}},
    {"reverse(array: array(T)) -> array(T)", "", {reverse}},
    {"concat(arrays: array(T)...) -> array(T)", "", {concatArrays}},
    {"concat(array: array(T), element: T) -> array(T)", "", {concatArrays}},
    {"concat(element: T, array: array(T)) -> array(T)", "", {concatArrays}},
    {"array_concat(arrays: array(T)...) -> array(T)", "One after the other, as with `||`.", {concatArrays}},
    {"flatten(arrays: array(array(T))) -> array(T)", "The inner arrays one after the other.", {flatten}},
    {"array_join(array: array(T), separator: varchar, for_null?: varchar) -> varchar",
     "The elements as one text, without the NULLs unless `for_null` stands for them.",
     {arrayJoin}},
    {"repeat(element: T, count: bigint) -> array(T)", "An array of up to 10,000 copies.", {repeat, Body::Sees::Nulls}},
    {"sequence(start: bigint, stop: bigint, step?: bigint) -> array(bigint)",
     "Up to 10,000 values from `start` through `stop`, by default 1 or a day apart.",
     {sequence}},
    {"sequence(start: date, stop: date, step?: interval) -> array(date)", "", {sequence}},
    {"sequence(start: date, stop: date, step: interval year to month) -> array(date)", "", {sequence}},
    {"sequence(start: timestamp, stop: timestamp, step: interval) -> array(timestamp)", "", {sequence}},
    {"sequence(start: timestamp, stop: timestamp, step: interval year to month) -> array(timestamp)", "", {sequence}},
});

constexpr auto kAliases = std::to_array<Alias>({{"array_size", "cardinality"},
                                                {"array_length", "cardinality"},
                                                {"array_cat", "array_concat"},
                                                {"array_to_string", "array_join"},
                                                {"array_reverse", "reverse"}});

}  // namespace

void addArrayFunctions(Registry& registry) {
  registry.add("Operators", kOperators);
  registry.add("Arrays", kFunctions, kAliases);
}

}  // namespace rowrex

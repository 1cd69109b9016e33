#include "core/value.h"

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "core/deadline.h"
#include "core/limits.h"
#include "core/number.h"
#include "core/text.h"
#include "core/time_text.h"

namespace rowrex {
namespace {

struct Failure {
  Phase phase;
  const char* code;
  Value message;
  Span span;
  Value suggestion;
  int32_t cause;
};

Cell cellOf(const void* pointer) { return static_cast<Cell>(reinterpret_cast<uintptr_t>(pointer)); }

const Failure& failureOf(Value value) { return *reinterpret_cast<const Failure*>(static_cast<uintptr_t>(value.cell)); }

Error errorOf(const Failure& failure) {
  Error error(failure.phase, {failure.code, std::string(failure.message.text()), failure.span,
                              std::string(failure.suggestion.text())});
  error.cause = failure.cause;
  return error;
}

template <class Item>
Value store(std::span<const Item> items, Arena& arena) {
  checkValueSize(items.size_bytes());
  Deadline::spend(1 + items.size_bytes() / 8);
  auto* count = new (arena.allocate(sizeof(uint64_t) + items.size_bytes())) uint64_t(items.size());
  std::uninitialized_copy(items.begin(), items.end(), reinterpret_cast<Item*>(count + 1));
  return Value::ofInteger(cellOf(count));
}

template <class T>
int compare(T a, T b) {
  return (a > b ? 1 : 0) - (a < b ? 1 : 0);
}

int compareArrays(Type element, std::span<const Value> a, std::span<const Value> b) {
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (const int order = compareValues(element, a[i], b[i]); order != 0) return order;
  }
  return compare(a.size(), b.size());
}

}  // namespace

Value Value::ofText(std::string_view text, Arena& arena) { return store<char>(text, arena); }

Value Value::ofArray(std::span<const Value> elements, Arena& arena) { return store(elements, arena); }

Value Value::ofFailure(const Error& error, Arena& arena) {
  const Diagnostic& diagnostic = error.diagnostic;
  const Failure failure{error.phase,
                        diagnostic.code,
                        ofText(diagnostic.message, arena),
                        diagnostic.span,
                        ofText(diagnostic.suggestion, arena),
                        error.cause};
  return {cellOf(new (arena.allocate(sizeof(Failure))) Failure(failure)), State::Failed};
}

void Value::raise() const { throw errorOf(failureOf(*this)); }

int compareValues(Type type, Value a, Value b) {
  if (a.isNull() || b.isNull()) return compare(a.isNull(), b.isNull());
  if (a.cell == b.cell) return 0;
  Deadline::spend(type == Kind::Varchar ? 1 + a.text().size() / 64 : 1);
  switch (type.kind()) {
    case Kind::Double: return compare(orderedBits(a.real()), orderedBits(b.real()));
    case Kind::Varchar: return compare(a.text().compare(b.text()), 0);  // UTF-8 bytes order as code points do
    case Kind::Array: return compareArrays(type.element(), a.elements(), b.elements());
    default: return compare(a.cell, b.cell);
  }
}

uint64_t hashValue(Type type, Value value) {
  if (value.isNull()) return 0;
  Deadline::spend(type == Kind::Varchar ? 1 + value.text().size() / 16 : 1);
  switch (type.kind()) {
    case Kind::Double: return orderedBits(value.real());
    case Kind::Varchar: return ankerl::unordered_dense::hash<std::string_view>()(value.text());
    case Kind::Array: {
      uint64_t hash = 1;
      for (const Value element : value.elements()) {
        hash = ankerl::unordered_dense::hash<uint64_t>()(hash) + hashValue(type.element(), element);
      }
      return hash;
    }
    default: return value.cell;
  }
}

Value copyValue(Type type, Value value, Arena& arena) {
  if (value.isFailed()) return Value::ofFailure(errorOf(failureOf(value)), arena);
  if (value.isNull() || !type.isIndirect()) return value;
  if (type == Kind::Varchar) return Value::ofText(value.text(), arena);
  if (!type.element().isIndirect()) return Value::ofArray(value.elements(), arena);
  std::vector<Value> elements;
  for (const Value element : value.elements()) elements.push_back(copyValue(type.element(), element, arena));
  return Value::ofArray(elements, arena);
}

std::string formatValue(Type type, Value value) {
  if (value.isNull()) return "NULL";
  Deadline::spend(8);
  switch (type.kind()) {
    case Kind::Boolean: return value.isTrue() ? "true" : "false";
    case Kind::Double: return formatReal(value.real());
    case Kind::Varchar: return std::string(value.text());
    case Kind::Date: return formatDate(value.cell);
    case Kind::Timestamp: return formatTimestamp(value.cell);
    case Kind::Interval: return formatInterval(value.cell);
    case Kind::Months: return formatMonths(value.cell);
    case Kind::Array: {
      std::vector<std::string> elements;
      for (const Value element : value.elements()) elements.push_back(formatValue(type.element(), element));
      return concat("[", joined(elements, ", "), "]");
    }
    default: return std::to_string(value.cell);
  }
}

}  // namespace rowrex

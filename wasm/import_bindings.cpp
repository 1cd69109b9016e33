// Drafts and columns, as wasm/src/draft.ts calls them. What can fail returns 0 then.
#include <emscripten/bind.h>

#include "core/deadline.h"
#include "import.h"

namespace rowrex::wasm {
namespace {

uintptr_t finishDates(uintptr_t draft, const std::string& label) {
  return orZero({}, [&] { return handleOf(objectAt<Draft>(draft).take(ValueKind::Date, nullptr, label)); });
}

uintptr_t finishTexts(uintptr_t draft, uint8_t kind, const val& request) {
  return orZero({}, [&] { return handleOf(objectAt<Draft>(draft).takeTexts(ValueKind{kind}, request)); });
}

uintptr_t finishTimes(uintptr_t draft, const std::string& type, double factor, double divisor,
                      const std::string& label) {
  return orZero({}, [&] {
    return handleOf(objectAt<Draft>(draft).takeTimes(typeNamed(type).value_or(Kind::Null), static_cast<int64_t>(factor),
                                                     static_cast<int64_t>(divisor), label));
  });
}

uintptr_t finishCells(uintptr_t draft, const val& request, const val& style) {
  return orZero({}, [&] { return handleOf(objectAt<Draft>(draft).takeCells(request, style)); });
}

std::string typeOfColumn(uintptr_t column) { return objectAt<ColumnPtr>(column)->type.name(); }

}  // namespace

ROWREX_EXPORT uintptr_t checkTime() {
  return orZero({}, [] {
    Deadline::check();
    return 1;
  });
}

ROWREX_EXPORT uintptr_t newDraft() {
  return orZero({}, [] { return reinterpret_cast<uintptr_t>(new Draft()); });
}

ROWREX_EXPORT uintptr_t resizeDraft(Draft* draft, Draft::Part part, uint32_t size) {
  return orZero({}, [&] { return reinterpret_cast<uintptr_t>(draft->resize(part, size)); });
}

ROWREX_EXPORT uintptr_t addTexts(Draft* draft, uint32_t bytes, bool isAscii) {
  return orZero({}, [&] {
    draft->addTexts(bytes, isAscii);
    return 1;
  });
}

ROWREX_EXPORT uintptr_t finishDraft(Draft* draft, ValueKind kind, const ColumnPtr* elements) {
  return orZero({}, [&] { return handleOf(draft->take(kind, elements != nullptr ? elements->get() : nullptr)); });
}

ROWREX_EXPORT void surveyDraft(Draft* draft, ValueKind kind, uint32_t end) { draft->survey(kind, end); }
ROWREX_EXPORT void forgetTexts(Draft* draft) { draft->forgetTexts(); }
ROWREX_EXPORT void dropDraft(Draft* draft) { delete draft; }
ROWREX_EXPORT void dropColumn(ColumnPtr* column) { delete column; }

EMSCRIPTEN_BINDINGS(import) {
  emscripten::function("finishDates", &finishDates);
  emscripten::function("finishTexts", &finishTexts);
  emscripten::function("finishTimes", &finishTimes);
  emscripten::function("finishCells", &finishCells);
  emscripten::function("typeOfColumn", &typeOfColumn);
}

}  // namespace rowrex::wasm

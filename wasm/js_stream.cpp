#include "js_stream.h"

#include "arguments.h"
#include "export.h"
#include "import.h"

namespace rowrex::wasm {
namespace {

StreamOptions streamOptionsOf(const val& settings) {
  StreamOptions options;
  if (const val lateness = settings["allowedLateness"]; lateness.isNumber())
    options.allowedLateness = lateness.as<double>();
  if (const val rows = settings["bufferedRows"]; rows.isNumber())
    options.bufferedRows = static_cast<uint64_t>(std::min(rows.as<double>(), 0x1p62));
  if (val report = settings["onLate"]; !report.isUndefined()) {
    options.onLate = [report = std::move(report)](std::span<const RowId> rows) {
      orRaise(report(emscripten::typed_memory_view(rows.size(), rows.data())));
    };
  }
  return options;
}

}  // namespace

JsStream::JsStream(Engine& engine, const QueryText& query, const val& options, const val& settings)
    : text_(query.text),
      load_(settings["load"]),
      stream_(engine, query, declared_, runOptionsOf(options), streamOptionsOf(settings),
              columnRequestOf(settings).dateOrder) {}

template <class Step>
uintptr_t JsStream::take(Step step) {
  const uintptr_t address = orZero(text_, [&] {
    std::optional<QueryResult> result = step();
    return result ? exportResult(std::move(*result), text_) : 1;
  });
  for (ColumnPtr& column : staged_) column.reset();
  return address;
}

void JsStream::stage(uint32_t index, ColumnPtr values) {
  if (index >= staged_.size()) staged_.resize(index + 1);
  staged_[index] = std::move(values);
}

uintptr_t JsStream::push(uint32_t rows, uintptr_t newColumns, bool isSparse) {
  const auto load = [this, rows](uint32_t index, const Stream::SourceColumn& column) {
    if (index < staged_.size() && staged_[index]) return staged_[index];
    const val handle = orRaise(load_(index, column.request.type->name(), column.isDeclared));
    return handle.isUndefined() ? share(nullColumn(Kind::Null, rows)) : objectAt<ColumnPtr>(handle.as<uintptr_t>());
  };
  return take([&] {
    return stream_.push(
        {rows, newColumns == 0 ? std::vector<std::string>() : Message(newColumns).texts, isSparse, load});
  });
}

uintptr_t JsStream::advanceTo(const ColumnPtr& time) {
  return take([&] { return stream_.advanceTo(time); });
}

uintptr_t JsStream::end() {
  return take([&] { return stream_.end(); });
}

ROWREX_EXPORT uintptr_t stageDraft(JsStream* stream, uint32_t index, Draft* draft, ValueKind kind) {
  return orZero({}, [&] {
    stream->stage(index, draft->take(kind));
    return 1;
  });
}

ROWREX_EXPORT uintptr_t stageValue(JsStream* stream, uint32_t index, Draft* draft, ValueKind kind, double value) {
  return orZero({}, [&] {
    draft->setOnly(kind, value);
    stream->stage(index, draft->take(kind));
    return 1;
  });
}

ROWREX_EXPORT uintptr_t pushRows(JsStream* stream, uint32_t rows, uintptr_t newColumns, bool isSparse) {
  return stream->push(rows, newColumns, isSparse);
}

ROWREX_EXPORT uintptr_t advanceStream(JsStream* stream, const ColumnPtr* time) { return stream->advanceTo(*time); }
ROWREX_EXPORT uintptr_t endStream(JsStream* stream) { return stream->end(); }
ROWREX_EXPORT void dropStream(JsStream* stream) { delete stream; }

}  // namespace rowrex::wasm

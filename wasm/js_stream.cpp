#include "js_stream.h"

#include <emscripten/bind.h>

#include "export.h"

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

JsStream::JsStream(Engine& engine, const QueryText& query, val catalog, const val& options, const val& settings)
    : text_(query.text),
      declared_(std::move(catalog)),
      load_(settings["load"]),
      stream_(engine, query, declared_, runOptionsOf(options), streamOptionsOf(settings),
              columnRequestOf(settings).dateOrder) {}

template <class Step>
uintptr_t JsStream::take(Step step) {
  const uintptr_t address = orZero(text_, [&] {
    std::optional<QueryResult> result = step();
    return result ? exportResult(std::move(*result), text_) : 1;
  });
  staged_.clear();
  return address;
}

uintptr_t JsStream::stage(uint32_t index, Draft& draft, const std::string& kind) {
  return orZero({}, [&] {
    if (index >= staged_.size()) staged_.resize(index + 1);
    staged_[index] = draft.take(kind, {}, nullptr);
    return 1;
  });
}

uintptr_t JsStream::push(uint32_t rows, const val& newColumns, bool isSparse) {
  const auto load = [this, rows](uint32_t index, const Stream::SourceColumn& column) {
    if (index < staged_.size() && staged_[index]) return staged_[index];
    const val handle = orRaise(load_(index, column.request.type->name(), column.isDeclared));
    return handle.isUndefined() ? share(nullColumn(Kind::Null, rows)) : handle.as<ColumnHandle>().column;
  };
  return take([&] {
    return stream_.push(
        {rows, newColumns.isUndefined() ? std::vector<std::string>() : stringsOf(newColumns), isSparse, load});
  });
}

uintptr_t JsStream::advanceTo(const ColumnHandle& time) {
  return take([&] { return stream_.advanceTo(time.column); });
}

uintptr_t JsStream::end() {
  return take([&] { return stream_.end(); });
}

EMSCRIPTEN_BINDINGS(stream) {
  emscripten::class_<JsStream>("Stream")
      .smart_ptr<std::shared_ptr<JsStream>>("SharedStream")
      .function("stage", &JsStream::stage)
      .function("push", &JsStream::push)
      .function("advanceTo", &JsStream::advanceTo)
      .function("end", &JsStream::end);
}

}  // namespace rowrex::wasm

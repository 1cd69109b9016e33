#pragma once

#include "boundary.h"
#include "js_catalog.h"
#include "stream.h"

namespace rowrex::wasm {

/// A stream, for wasm/src/stream.ts. A step returns the address of its result, 1 if that is like the last one without
/// rows, or 0 if it failed.
class JsStream {
 public:
  JsStream(Engine& engine, const QueryText& query, const val& options, const val& settings);

  /// Hands over a column of the next push, so that it need not be asked for.
  void stage(uint32_t index, ColumnPtr values);
  /// `newColumns` is a message, or 0.
  uintptr_t push(uint32_t rows, uintptr_t newColumns, bool isSparse);
  uintptr_t advanceTo(const ColumnPtr& time);
  uintptr_t end();

 private:
  template <class Step>
  uintptr_t take(Step step);

  std::string text_;
  JsCatalog declared_;
  val load_;
  Stream stream_;
  std::vector<ColumnPtr> staged_;
};

}  // namespace rowrex::wasm

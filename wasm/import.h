#pragma once

#include "boundary.h"
#include "exec/ingest.h"

namespace rowrex::wasm {

/// A column on its way in. JavaScript writes straight into its buffers, each of which it must fill before the next
/// call.
class Draft {
 public:
  /// These give typed arrays, as `{ value }`.
  val int32s(uint32_t rows);
  val int64s(uint32_t rows);
  val doubles(uint32_t rows);
  val nulls();
  val textBytes(uint32_t bytes);
  val textLengths(uint32_t count);

  /// Takes in the texts that were just written, whose lengths are in UTF-16 units. Their codes count on from 1.
  val addTexts();
  /// Says what the values stand for. An array's values are its lengths, and `elements` holds what is in them.
  val finish(const std::string& kind, const std::string& label, const val& elements);

 private:
  Column finishTexts();
  Column finishArrays(const Column& elements) const;

  Column column_;
  Buffer<char> bytes_;
  Buffer<uint32_t> lengths_;
  std::shared_ptr<Dictionary> dictionary_;
  /// JavaScript may send a text more than once.
  Buffer<int32_t> codeOfSent_;
};

/// What JavaScript holds of a column.
struct ColumnHandle {
  ColumnPtr column;
};

}  // namespace rowrex::wasm

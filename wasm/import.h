#pragma once

#include "boundary.h"
#include "exec/ingest.h"

namespace rowrex::wasm {

/// A column on its way in. JavaScript writes straight into its buffers, each of which it must fill before the next
/// call.
class Draft {
 public:
  /// These size a buffer and give its address, or 0 if that fails.
  uintptr_t narrow(uint32_t rows);
  uintptr_t wide(uint32_t rows);
  uintptr_t nulls(uint32_t rows);
  uintptr_t textBytes(uint32_t bytes);
  uintptr_t textLengths(uint32_t count);

  /// Takes in the texts that were just written, whose lengths are in UTF-16 units. Their codes count on from 1.
  uintptr_t addTexts(uint32_t bytes, bool isAscii);
  /// Until this is called, the next column has the same codes.
  void forgetTexts();
  /// Says what the values stand for. An array's values are its lengths, and `elements` holds what is in them. Picks are
  /// rows of `elements`. UTF-8 is a text for each row, with its length in bytes.
  val finish(const std::string& kind, const std::string& label, const val& elements);
  /// The same, and then the draft is ready for another column.
  ColumnPtr take(const std::string& kind, const std::string& label, const Column* elements);
  /// For strings or UTF-8 that become times if they spell them, and then need no dictionary.
  val finishTexts(const std::string& kind, const val& request);
  /// For integers that count some unit of time, which is `factor` over `divisor` microseconds, or months.
  val finishTimes(const std::string& type, double factor, double divisor, const std::string& label);
  /// For a text of each row, with its length in bytes, whose type is yet to be found.
  val finishCells(const val& request, const val& style);

 private:
  void zeroNulls();
  Buffer<std::string_view> writtenTexts(bool emptyIsNull);
  Column withDictionary(std::shared_ptr<const Dictionary> dictionary, bool mayHaveNulls);
  void internTexts();
  Column finishStrings();
  Column finishPicks(const Column& choices);
  Column finishArrays(const Column& elements) const;

  Column column_;
  Buffer<char> bytes_;
  Buffer<uint32_t> lengths_;
  /// How much of those two is taken by texts that were added, and are not in the dictionary yet.
  uint32_t addedBytes_ = 0;
  uint32_t addedTexts_ = 0;
  std::shared_ptr<Dictionary> dictionary_;
  /// JavaScript may send a text more than once.
  Buffer<int32_t> codeOfSent_;
};

ColumnRequest columnRequestOf(const val& request);
/// 0 if the running query has run out of time.
uintptr_t checkTime();

/// What JavaScript holds of a column.
struct ColumnHandle {
  ColumnPtr column;
};

}  // namespace rowrex::wasm

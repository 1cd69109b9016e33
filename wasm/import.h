#pragma once

#include "boundary.h"
#include "exec/ingest.h"
#include "value_survey.h"

namespace rowrex::wasm {

/// What the values in a draft stand for. An array's values are its lengths. Picks are rows of another column. UTF-8 is
/// a text for each row, with its length in bytes.
enum class ValueKind : uint8_t {
  Null,
  Boolean,
  Integer,
  Bigint,
  Number,
  Date,
  String,
  Array,
  Utf8,
  DistinctUtf8,
  Picks
};

/// A column on its way in. JavaScript writes straight into its buffers, each of which it must fill before the next
/// call.
class Draft {
 public:
  enum class Part : uint8_t { Narrow, Wide, Nulls, TextBytes, TextLengths };

  /// Sizes a buffer, and gives its address.
  void* resize(Part part, uint32_t size);
  /// Says that the rows before `end` have been written, and will not be again. Calling it is optional.
  void survey(ValueKind kind, uint32_t end);
  /// Makes this the one value: a number, a time or a code.
  void setOnly(ValueKind kind, double value);
  /// Takes in the texts that were just written, whose lengths are in UTF-16 units. Their codes count on from 1.
  void addTexts(uint32_t bytes, bool isAscii);
  /// Until this is called, the next column has the same codes.
  void forgetTexts();

  /// Gives the column, after which the draft is ready for another. `elements` are what arrays hold or picks pick.
  ColumnPtr take(ValueKind kind, const Column* elements = nullptr, std::string_view label = {});
  /// For strings or UTF-8 that become times if they spell them, and then need no dictionary.
  ColumnPtr takeTexts(ValueKind kind, const val& written);
  /// For integers that count some unit of time, which is `factor` over `divisor` microseconds, or months.
  ColumnPtr takeTimes(Type type, int64_t factor, int64_t divisor, const std::string& label);
  /// For a text of each row, with its length in bytes, whose type is yet to be found.
  ColumnPtr takeCells(const val& request, const val& style);

 private:
  void zeroNulls();
  Buffer<std::string_view> writtenTexts(bool emptyIsNull);
  void setDictionary(std::shared_ptr<const Dictionary> dictionary, bool mayHaveNulls);
  void internTexts();
  void finishStrings();
  void finishDistinctTexts();
  void finishPicks(const Column& choices);
  Column finishArrays(const Column& elements) const;

  Column column_;
  ValueSurvey survey_;
  /// What was taken last. Once nothing else holds it, its memory serves again.
  std::shared_ptr<Column> taken_;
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
/// The address by which JavaScript holds a column, until it calls `dropColumn`.
uintptr_t handleOf(ColumnPtr column);

}  // namespace rowrex::wasm

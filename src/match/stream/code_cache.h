#pragma once

#include "core/column.h"

namespace rowrex {

/// A number for each text of a dictionary, which lasts for as long as columns come with that same dictionary.
class CodeCache {
 public:
  /// The number of each row's text, until the next call. `compute(row)` gives one that is not known yet.
  template <class Compute>
  std::span<const uint32_t> map(const Column& texts, Compute compute) {
    if (texts.dictionary != dictionary_) clear();
    if (numbers_.empty()) dictionary_ = texts.dictionary;
    const size_t added = dictionary_->size() - numbers_.size();
    std::fill_n(numbers_.extend(added), added, kUnknown);
    ofRow_.resize(texts.size());
    for (RowId row = 0; (row = mapKnown(texts.narrow, row)) < texts.size();) numbers_[texts.narrow[row]] = compute(row);
    return ofRow_;
  }

  void clear() { numbers_.clear(); }

 private:
  static constexpr uint32_t kUnknown = UINT32_MAX;

  /// Returns the first row whose number is not known.
  RowId mapKnown(std::span<const int32_t> codes, RowId row) {
    const uint32_t* numbers = numbers_.data();
    uint32_t* ofRow = ofRow_.data();
    while (row < codes.size() && (ofRow[row] = numbers[codes[row]]) != kUnknown) ++row;
    return row;
  }

  std::shared_ptr<const Dictionary> dictionary_;
  Buffer<uint32_t> ofRow_;
  Buffer<uint32_t> numbers_;
};

}  // namespace rowrex

#pragma once

#include "core/column.h"

namespace rowrex {

/// A number for each text of a dictionary, which lasts for as long as columns come with that same dictionary.
class CodeCache {
 public:
  /// Writes the number of each row's text. `compute(row)` gives one that is not known yet.
  template <class Compute, class Write>
  void map(const Column& texts, Compute compute, Write write) {
    if (texts.dictionary != dictionary_) clear();
    if (numbers_.empty()) dictionary_ = texts.dictionary;
    const size_t added = dictionary_->size() - numbers_.size();
    std::fill_n(numbers_.extend(added), added, kUnknown);
    uint32_t* numbers = numbers_.data();
    RowId row = 0;
    for (const int32_t code : texts.narrow) {
      if (numbers[code] == kUnknown) [[unlikely]]
        numbers[code] = compute(row);
      write(row++, numbers[code]);
    }
  }

  void clear() { numbers_.clear(); }

 private:
  static constexpr uint32_t kUnknown = UINT32_MAX;

  std::shared_ptr<const Dictionary> dictionary_;
  Buffer<uint32_t> numbers_;
};

}  // namespace rowrex

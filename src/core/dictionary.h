#pragma once

#include <ankerl/unordered_dense.h>

#include <string_view>
#include <vector>

#include "core/hash.h"
#include "core/value.h"

namespace rowrex {

/// The distinct texts of a column, each under a code. Code 0 is NULL.
class Dictionary {
 public:
  int32_t intern(std::string_view text);
  void reserve(size_t texts);

  size_t size() const { return cells_.size(); }
  Value operator[](size_t code) const { return {cells_[code], code == 0 ? State::Null : State::Valid}; }
  const Cell* cells() const { return cells_.data(); }

 private:
  Arena storage_;
  std::vector<Cell> cells_ = {0};
  ankerl::unordered_dense::map<std::string_view, int32_t, BytesHash> codes_;
};

}  // namespace rowrex

#pragma once

#include <ankerl/unordered_dense.h>

#include "expr/expr.h"

namespace rowrex {

/// The right side of an IN. It answers as the OR of `=` with each value would.
class ValueSet {
 public:
  explicit ValueSet(Type type) : type_(type), values_(0, {type}, {type}) {}

  /// What the value points to must outlive the set.
  void insert(Value value);
  /// For an empty set. The column must outlive it.
  void fill(const ColumnPtr& column);
  /// For a call with this set as its data.
  static Body body();

 private:
  static Value contains(const Call& call);
  bool fillBits(const Column& column);
  size_t slotOf(uint64_t hash) const;
  void insertHash(uint64_t hash);
  bool has(Value value) const;
  bool mayHaveArray(Value array) const;

  Type type_;
  /// Texts and arrays are kept whole.
  ankerl::unordered_dense::set<Value, ValueHash, ValueEqual> values_;
  /// Any other value is identified by its hash. These stand in the table itself, so a search costs one cache miss,
  /// where the library's set has two. Zero marks a free slot.
  Buffer<uint64_t> hashes_{8, 0};
  size_t hashCount_ = 0;
  bool hasZeroHash_ = false;
  /// In place of those, for integers that lie close together: a bit for each from `least_` on.
  Buffer<uint64_t> bits_;
  uint64_t least_ = 0;
  /// Arrays with a NULL inside, which are equal to nothing, but not unequal to everything.
  std::vector<Value> incomplete_;
  bool hasNull_ = false;
  bool isEmpty_ = true;
};

}  // namespace rowrex

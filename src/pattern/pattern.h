#pragma once

#include <cstdint>
#include <vector>

#include "core/error.h"

namespace rowrex {

/// A pattern's variables are numbered from 0.
using VariableId = uint16_t;

inline constexpr uint32_t kUnbounded = UINT32_MAX;

/// A row pattern as written.
struct Pattern {
  enum class Op : uint8_t {
    Variable,
    Sequence,  ///< Without children, the empty pattern.
    Alternation,
    Permute,
    Repeat,
    Exclude,
    PartitionStart,
    PartitionEnd,
  };

  Op op = Op::Sequence;
  std::vector<Pattern> children;
  VariableId variable = 0;
  uint32_t atLeast = 1;
  uint32_t atMost = 1;
  bool reluctant = false;
  Span span;

  /// Whether there is a way through it that takes no row.
  bool canBeEmpty() const;
  /// Whether there is more than one way through it.
  bool hasChoice() const;
  /// The first part of this kind, or null.
  const Pattern* find(Op wanted) const;
};

}  // namespace rowrex

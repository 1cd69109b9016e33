#pragma once

#include <vector>

#include "pattern/pattern.h"

namespace rowrex {

using StateId = uint32_t;

/// A Thompson NFA whose choices are ordered.
struct Nfa {
  enum class Op : uint8_t {
    Row,             ///< Takes a row that satisfies `variable`.
    Split,           ///< Prefers `next` to `other`.
    PartitionStart,  ///< Passes only before the first row.
    PartitionEnd,    ///< Passes only after the last row.
    BeginIteration,  ///< Opens an iteration of a loop whose body can be empty.
    EndIteration,    ///< Goes to `other`, out of the loop, if the iteration took no row.
    Accept,
  };

  struct State {
    Op op = Op::Accept;
    StateId next = 0;
    StateId other = 0;
    VariableId variable = 0;
    /// Inside `{- -}`.
    bool excluded = false;
    Span span;
  };

  std::vector<State> states;
  StateId start = 0;
};

Nfa buildNfa(const Pattern& pattern);

[[noreturn]] void refuseLargePattern(Span span);

}  // namespace rowrex

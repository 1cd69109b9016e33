#pragma once

#include "pattern/reverse_automaton.h"

namespace rowrex {

/// All that the matcher needs of a pattern. It is immutable, so runs share it.
struct CompiledPattern {
  CompiledPattern(const Pattern& pattern, size_t variables) : forward(buildNfa(pattern)), reverse(forward, variables) {}

  /// Roughly.
  size_t bytes() const { return size_t{forward.size()} * 64 + forward.edgeCount() * 8; }

  PositionAutomaton forward;
  ReverseAutomaton reverse;
};

}  // namespace rowrex

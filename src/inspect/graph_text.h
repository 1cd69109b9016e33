#pragma once

// Graphs as text for drawing programs.

#include <string>

#include "pattern/graph.h"

namespace rowrex {

/// A variable, an anchor, or conditions as in `A & !B`. Empty for an empty move.
std::string labelOf(const Guard& guard, std::span<const std::string> variables);

std::string toDot(const Graph& graph, std::span<const std::string> variables);
std::string toMermaid(const Graph& graph, std::span<const std::string> variables);

}  // namespace rowrex

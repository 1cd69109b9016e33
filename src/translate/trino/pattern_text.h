#pragma once

#include <string>

#include "pattern/pattern.h"

namespace rowrex::trino {

/// A pattern with the same matches in the same order of preference, in which no loop's body can be empty, and nothing
/// repeats zero times.
Pattern withoutEmptyLoops(const Pattern& pattern);

/// `names` are the variables' names as SQL. Sets `used` for each that occurs.
std::string patternText(const Pattern& pattern, std::span<const std::string> names, std::vector<bool>& used);

}  // namespace rowrex::trino

#pragma once

#include "exec/cells.h"

namespace rowrex {

inline constexpr std::string_view kStrayCellAdvice =
    "correct it, count it as empty with the `nulls` option, or read the column as text with the `types` option";

/// Whether a column holds numbers, perhaps with a few strays, or amounts of one unit.
bool isMostlyNumbers(Texts sample, const CellStyle& style);

/// Reads every cell as a number, and blank ones as NULL. Empty for codes such as `007`, which only text keeps whole.
std::optional<Column> readNumbers(Texts cells, const CellStyle& style, const ColumnRequest& request);

}  // namespace rowrex

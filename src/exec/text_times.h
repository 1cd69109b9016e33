#pragma once

// Columns of text that spell dates, whether they come from a file or from the caller's arrays.

#include <span>
#include <string_view>
#include <vector>

#include "core/column.h"
#include "exec/column_request.h"

namespace rowrex {

using Texts = std::span<const std::string_view>;

/// Some texts from all over a column, trimmed. `textAt` gives an empty one for a row that says nothing of the type.
std::vector<std::string_view> sampleTexts(size_t rows, const std::function<std::string_view(RowId)>& textAt);

/// Whether a column would be ordered as text without anyone noticing.
bool isMostlyTimes(Texts sample);

/// Reads every text as a time, in one date order, and blank ones as NULL. `strayAdvice` is for one that is no time.
Column readTimes(Texts texts, const ColumnRequest& request, std::string_view strayAdvice);

}  // namespace rowrex

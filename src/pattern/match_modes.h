#pragma once

#include <cstdint>

namespace rowrex {

/// Where the search goes on after a match.
enum class Skip : uint8_t { PastLastRow, ToNextRow, ToFirst, ToLast };

enum class RowsPerMatch : uint8_t { One, AllShowEmpty, AllOmitEmpty, AllWithUnmatched };

}  // namespace rowrex

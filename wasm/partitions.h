#pragma once

// wasm/src/partitions.ts is the other half.

#include "boundary.h"
#include "inspect/searched_rows.h"

namespace rowrex::wasm {

/// `read` copies an exported result, given its address.
val exportPartitions(SearchedRows partitions, std::string_view queryText, const val& read);

}  // namespace rowrex::wasm

#pragma once

#include <nlohmann/json_fwd.hpp>

#include "plan/refresh.h"

namespace rowrex {

/// The ranges for the change that the catalog's parameters hold. wasm/src/refresh.ts is the other half.
nlohmann::json rangesOf(const Refresh& refresh, Catalog& catalog, Host& host);

}  // namespace rowrex

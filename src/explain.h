#pragma once

#include <nlohmann/json_fwd.hpp>

#include "plan/plan.h"

namespace rowrex {

/// What `engine.explain` returns. wasm/src/explanation.ts describes it.
nlohmann::json explanationOf(plan::Query& query, std::string_view queryText);

}  // namespace rowrex

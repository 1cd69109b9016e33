#pragma once

// Parts of a trace in plain words, made from their JSON.

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace rowrex {

/// Of a check that is not true, as in "`price < PREV(price)` is false (price is 5, PREV(price) is 3)".
std::string verdictInWords(const nlohmann::json& check);
std::string summaryOf(const nlohmann::json& trace);

}  // namespace rowrex

#pragma once

// Each target takes any valid UTF-8. It may be refused with an Error; all else that goes wrong is a finding.

#include <functional>
#include <string_view>

namespace rowrex::fuzz {

void parseSql(std::string_view text);
void parseHamelin(std::string_view text);
void translateFilter(std::string_view text);
void readTime(std::string_view text);
/// The first byte picks the language and the options.
void runQuery(std::string_view input);

/// Whether the action succeeds. Its Error must have a place that can be shown in the text.
bool attempt(std::string_view text, const std::function<void()>& action);
/// Ends the program with a finding unless the claim holds.
void require(bool holds, std::string_view claim);

}  // namespace rowrex::fuzz

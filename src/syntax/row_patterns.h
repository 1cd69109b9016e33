#pragma once

// Row patterns apart from the queries around them.

#include "core/host.h"
#include "syntax/ast.h"
#include "syntax/query_text.h"

namespace rowrex {

/// Whether the text has none of the words that make a query.
bool isBarePattern(const QueryText& text);
/// Reads `A B+` or `PATTERN (A B+)`.
ast::RowPattern parseBarePattern(const std::string& text, Host& host);
/// Where the tokens within a part of the text are.
std::vector<Span> tokenSpans(const QueryText& text, Span part);

/// In the order of the text.
std::vector<const ast::RowPattern*> rowPatternsOf(const ast::Query& query);

}  // namespace rowrex

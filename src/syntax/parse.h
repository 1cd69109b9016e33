#pragma once

#include "core/host.h"
#include "syntax/ast.h"
#include "syntax/query_text.h"

namespace rowrex {

struct ParsedQuery {
  std::shared_ptr<const ast::Query> query;
  /// A rough figure for the memory that it holds.
  size_t bytes = 0;
};

ParsedQuery parse(const QueryText& query, Host& host);

}  // namespace rowrex

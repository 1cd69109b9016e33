#pragma once

#include "core/host.h"
#include "syntax/ast.h"

namespace rowrex {

struct ParsedQuery {
  std::shared_ptr<const ast::Query> query;
  /// A rough figure for the memory that it holds.
  size_t bytes = 0;
};

ParsedQuery parseSql(std::string_view text, Host& host);

}  // namespace rowrex

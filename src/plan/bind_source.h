#pragma once

// What a name in FROM means.

#include "plan/binder.h"

namespace rowrex {

struct FoundTable {
  /// As the catalog has it.
  std::string name;
  /// What qualifies its columns.
  ast::Path path;
};

/// Null unless the name is that of a WITH query in force, which goes before a table.
const Binder::NamedQuery* findNamedQuery(const Binder& binder, PathView path);
std::optional<FoundTable> findTable(const Binder& binder, PathView path);

}  // namespace rowrex

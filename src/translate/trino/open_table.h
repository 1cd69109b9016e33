#pragma once

#include "translate/trino/relation.h"

namespace rowrex::trino {

/// Gives the scan of a table whose columns are not known those that the survey has found, or else a rest.
void addOpenColumns(Translation& translation, Relation& scan, OpenTable& table);

}  // namespace rowrex::trino

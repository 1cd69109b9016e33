#pragma once

#include "translate/trino/relation.h"

namespace rowrex::trino {

/// `isWhole` says that no query stands around it.
Relation writeQuery(Translation& translation, const ast::Query& query, bool isWhole = false);
Relation writeSource(Translation& translation, const ast::Source& source);
/// `input` is empty without FROM. `orderBy` is the query's.
Relation writeSelect(Translation& translation, const ast::Select& select, std::optional<Relation> input,
                     std::span<const ast::SortKey> orderBy, bool isWhole);
Relation writeRecognize(Translation& translation, const ast::Recognize& clause, Span span);
/// Whether Trino gives its columns just as a result has them.
bool isPresentable(const Translation& translation, const Relation& relation);

}  // namespace rowrex::trino

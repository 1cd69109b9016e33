#pragma once

// A filter in each backend's form. docs/filters.md says what each keeps and refuses.

#include "translate/filter.h"

namespace rowrex::filter {

std::string toPrefixNotation(const Filter& filter);

struct Psql {
  std::string text;
  /// For `$1`, `$2`, …
  std::vector<Operand> values;
};

Psql toPsql(const Filter& filter, bool placeholders);

struct Dnf {
  struct Tuple {
    std::string column;
    std::string op;
    /// One, unless `op` is `in` or `not in`.
    std::vector<Operand> values;
  };

  std::vector<Tuple> tuples;
  /// Each a list of places in `tuples`. None at all for a filter that keeps every row.
  std::vector<std::vector<uint32_t>> conjunctions;
};

/// With `superset`, what cannot be said is left out rather than refused, so that more rows may pass.
Dnf toPyarrowDnf(const Filter& filter, bool superset);

/// Python source that needs only the name `pc`.
std::string toPyarrowExpression(const Filter& filter);

}  // namespace rowrex::filter

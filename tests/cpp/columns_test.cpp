// Sorting, grouping and the two evaluators against plain loops, on inputs large enough to reach every path.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <random>

#include "core/sorting.h"
#include "support.h"

namespace rowrex::test {
namespace {

/// `spread` is how many bits the values differ in.
ColumnPtr randomColumn(std::mt19937_64& random, Type type, uint32_t rows, int spread, bool withNulls) {
  ColumnBuilder builder(type);
  Arena arena;
  for (uint32_t row = 0; row < rows; ++row) {
    const int64_t number = static_cast<int64_t>(random()) >> (64 - spread);
    Value value = Value::ofInteger(number);
    if (type == Kind::Double)
      value = Value::ofReal(number == 1 ? -0.0 : static_cast<double>(number) / (spread > 8 ? 3 : 1));
    if (type == Kind::Varchar) value = Value::ofText(concat(number % 2 == 0 ? "é" : "", number), arena);
    if (type.kind() == Kind::Array) value = Value::ofArray(std::array{Value::ofInteger(number % 3), value}, arena);
    builder.append(withNulls && random() % 7 == 0 ? Value() : value);
  }
  return share(builder.finish());
}

}  // namespace

TEST_CASE("partitions come in order of first appearance, each sorted stably") {
  const Type type = GENERATE(Type(Kind::Bigint), Type(Kind::Double), Type(Kind::Varchar), Type(Kind::Bigint).array());
  const int spread = GENERATE(2, 14, 40, 64);
  const uint32_t rows = GENERATE(1, 40, 3000);
  std::mt19937_64 random(spread * rows);
  const std::vector<ColumnPtr> partitionKeys{randomColumn(random, type, rows, 1, true),
                                             randomColumn(random, Kind::Bigint, rows, 1, false)};
  std::vector<SortColumn> keys;
  for (const int bits : {spread, 3})
    keys.push_back({randomColumn(random, type, rows, bits, random() % 2 == 0), {random() % 2 == 0, random() % 2 == 0}});

  std::vector<RowId> firstOfPartition;
  for (RowId row = 0; row < rows; ++row) {
    RowId first = 0;
    while (std::ranges::any_of(
        partitionKeys, [&](const ColumnPtr& key) { return compareValues(key->type, (*key)[first], (*key)[row]) != 0; }))
      ++first;
    firstOfPartition.push_back(first);
  }
  RowIds expected = allRows(rows);
  std::stable_sort(expected.begin(), expected.end(), [&](RowId a, RowId b) {
    if (firstOfPartition[a] != firstOfPartition[b]) return firstOfPartition[a] < firstOfPartition[b];
    for (const auto& [column, order] : keys) {
      if ((*column)[a].isNull() != (*column)[b].isNull()) return (*column)[a].isNull() == order.nullsFirst;
      if (const int sign = compareValues(type, (*column)[a], (*column)[b]); sign != 0)
        return order.descending ? sign > 0 : sign < 0;
    }
    return false;
  });

  PlainHost host;
  RunContext context(host, {});
  Segments segments = partitionRows(partitionKeys, rows);
  sortSegments(segments, keys, context);
  CHECK(std::ranges::equal(segments.rows.empty() ? allRows(rows) : segments.rows, expected));
}

TEST_CASE("a condition gives the same in a batch as row by row") {
  const std::string condition =
      GENERATE("x + PREV(y, 2) > NEXT(x)", "k = PREV(k) OR x IS NULL", "PREV(k, 700) LIKE 'é%' AND NOT y < 0",
               "COALESCE(NEXT(k), 'none') > '2'", "CASE WHEN x <> 0 THEN y / x > 1 ELSE NEXT(y, 3) IS NULL END",
               "x IN (1, 2, NULL) IS NULL", "TRY_CAST(k AS BIGINT) % 3 = x", "k IS DISTINCT FROM NEXT(k, 5000)",
               "x = 0 OR 6 % x = 0");
  constexpr uint32_t kRows = 2500;
  std::mt19937_64 random(7);
  OneTable table;
  table.with("p", *randomColumn(random, Kind::Bigint, kRows, 1, true))
      .with("x", *randomColumn(random, Kind::Bigint, kRows, 3, true));
  table.with("y", *randomColumn(random, Kind::Double, kRows, 4, false))
      .with("k", *randomColumn(random, Kind::Varchar, kRows, 3, true));
  PlainHost host;
  Engine engine(host);
  const auto rowsWhere = [&](const std::string& definition) {
    return rowsOf(
        engine.run(concat("SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ALL ROWS PER MATCH PATTERN (A) DEFINE A AS ",
                          definition, ")"),
                   table));
  };
  const std::vector<std::string> inBatches = rowsWhere(condition);
  INFO(condition);
  CHECK_FALSE(inBatches.empty());
  // Reading the match so far makes it a condition for the backtracker.
  CHECK(inBatches == rowsWhere(concat("COUNT(*) < 0 OR (", condition, ")")));
}

}  // namespace rowrex::test
